"""Puts one case through the engine. Only its turns and tools get there."""

from collections.abc import Sequence
from contextlib import closing

from callbacks.engine.chat import Chat
from callbacks.engine.model import Model
from callbacks.engine.options import Options
from callbacks.engine.record import Turn
from callbacks.engine.tool import Result, Tool
from callbacks.evaluation.suite import CallMade, Case, Outcome


def tools_of(case: Case, usual: Sequence[Tool]) -> Sequence[Tool]:
    """A case that defines its tools has only those, and they do nothing."""
    if case.tools is None:
        return usual
    return [Tool(d.name, d.description, d.parameters, lambda *_: Result("")) for d in case.tools]


def run_case(case: Case, model: Model, tools: Sequence[Tool], options: Options) -> Outcome:
    chat = Chat(model, tools_of(case, tools), options)
    for question in case.turns[:-1]:
        chat.ask(question)
    with closing(chat.stream(case.turns[-1])) as events:
        for _ in events:
            if case.tools is not None and _first_round_is_over(chat.turns[-1]):
                break
    turn = chat.turns[-1]
    return Outcome(
        id=case.id,
        calls=[
            CallMade(name=c.name, arguments=c.arguments, result=c.result) for c in turn.calls_run
        ],
        answer=turn.answer,
        seconds=round(turn.seconds, 3),
        error=turn.error.en if turn.error else None,
        first_pass=turn.first_pass,
        fixed_wording=turn.fixed_wording,
    )


def _first_round_is_over(turn: Turn) -> bool:
    """Whether the model is about to read results."""
    return bool(turn.passes) and turn.passes[-1].kind == "answer"
