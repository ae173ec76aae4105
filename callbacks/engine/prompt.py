"""Builds a pass's messages. What is the same for everyone comes first, for the model's cache."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from callbacks.engine import budget, notation, templates
from callbacks.engine.language import detect
from callbacks.engine.model import Message, NativeCall, Part
from callbacks.engine.record import Call, Note, Pass, Turn
from callbacks.engine.router import Route, declared_examples
from callbacks.engine.templates import Step, say
from callbacks.engine.text import Language, Text, UserError
from callbacks.engine.tool import Tool

# Sizes in tokens.
_OWN_TOOLS_IN_OPENING = 400
_RESULT_IN_HISTORY = 150
_LEAST_FOR_RESULTS = 200
_MOST_HISTORY = 1200

_FEW_BUILTIN = 3


def is_sentence(result: str) -> bool:
    """Whether a result could stand as an answer by itself."""
    return len(result) <= 300 and bool(
        re.fullmatch(r"[^\n{\[][^\n]* [^\n]*[.!?]|[^\n]+ = [^\n]+", result)
    )


def result_line(call: Call, result: str) -> str:
    if call.status != "done" or is_sentence(call.result):
        return result
    return f"{notation.call(call.name, call.arguments)[:200]} = {result}"


class Prompt:
    def __init__(self, tools: Sequence[Tool], native: bool, tokens: int) -> None:
        """`tokens` is the part of the context that the prompt may take."""
        self._native = native
        self._builtin = [tool for tool in tools if tool.is_taught]
        self._own = [tool for tool in tools if not tool.is_taught]
        self.opening = self._native_opening() if native else self._opening()
        native_definitions = sum(map(notation.token_cost, tools)) * 2 if native else 0
        self._room = tokens - budget.cost(self.opening) - native_definitions

    def messages(
        self, history: Sequence[Turn], turn: Turn, route: Route, nudge: str, share: float
    ) -> tuple[list[Message], list[Note]]:
        """The messages, and a note for each cut. `share` shrinks the room after a refusal."""
        examples = [] if self._native else _steps(route.examples, turn.language)
        likely = [tool.name for tool in route.likely]
        defined = [notation.definition(tool) for tool in route.defined]
        asked = [Message("user", self._question(turn, likely, route.is_sure, defined))]
        nudges = [Message("user", nudge)] if nudge else []
        room = int(self._room * share) - budget.cost(examples + asked + nudges)
        if room < _LEAST_FOR_RESULTS:
            raise UserError(
                "This message is too long for the model to read. Send a shorter one, "
                "or switch some tools off.",
                "Esta mensagem é longa demais para o modelo. Envie uma mais curta "
                "ou desligue algumas ferramentas.",
            )
        exchanges, notes = self._exchanges(turn, room * 3 // 4, "results")
        earlier, left_out = self._history(history, room - budget.cost(exchanges))
        if left_out:
            text = Text(
                f"The oldest {left_out} of {len(history)} turns did not fit and were left out.",
                f"Ficaram de fora os turnos mais antigos, que não couberam: {left_out} de {len(history)}.",
            )
            notes.append(Note(kind="cut", text=text))
        # Examples never come between a question and the turn that it may follow up.
        before, last = chain.from_iterable(earlier[:-1]), chain.from_iterable(earlier[-1:])
        return [*self.opening, *before, *examples, *last, *asked, *exchanges, *nudges], notes

    def _question(
        self, turn: Turn, likely: Sequence[str], is_sure: bool, defined: Sequence[str] = ()
    ) -> str:
        if self._native or not (self._builtin or self._own):
            return turn.question
        language = turn.language if is_sure else None
        return say(
            "question", text=turn.question, defined=defined, likely=likely, language=language
        )

    def _native_opening(self) -> list[Message]:
        return [Message("system", say("native_system"), "tools")]

    def _opening(self) -> list[Message]:
        names = {tool.name for tool in self._builtin}
        summaries = [notation.summary(tool) for tool in self._builtin]
        system = say("system", tools=summaries, has_more=bool(self._own))
        steps: list[Step] = []
        if self._builtin:
            for dialogue in templates.opening_examples():
                if all(step.tools <= names for step in dialogue):
                    steps += dialogue
        if self._own:
            unseen = templates.unseen_tool_examples()
            steps += unseen if len(self._builtin) < _FEW_BUILTIN else unseen[:2]
        if self._own and self._builtin:
            steps += self._own_tools_listed()
        return [Message("system", system, "tools"), *_steps(steps)]

    def _own_tools_listed(self) -> list[Step]:
        """As many as fit, for a question that shares no word with the tool that it needs."""
        summaries: list[str] = []
        examples: list[Step] = []
        left = _OWN_TOOLS_IN_OPENING
        for tool in self._own:
            example = declared_examples(tool)[:1]
            left -= budget.estimate(notation.summary(tool)) + budget.cost(_steps(example))
            if left < 0:
                break
            summaries.append(notation.summary(tool))
            examples += example
        return [Step(say("acknowledge"), say("more_tools", tools=summaries)), *examples]

    def _history(self, history: Sequence[Turn], room: int) -> tuple[list[list[Message]], int]:
        """Old turns go in blocks, as each trim makes the model read what is left again."""
        turns = [self._past_turn(turn) for turn in history]
        costs = [budget.cost(messages) for messages in turns]
        most = min(_MOST_HISTORY, self._room - 2 * _LEAST_FOR_RESULTS)
        first = total = 0
        for last, cost in enumerate(costs):
            total += cost
            if total > most:
                while total > most // 4 and first < last:
                    total, first = total - costs[first], first + 1
        while total > room and first < len(costs):
            total, first = total - costs[first], first + 1
        return turns[first:], first

    def _past_turn(self, turn: Turn) -> list[Message]:
        if not turn.answer:
            return []
        exchanges, _ = self._exchanges(turn, _RESULT_IN_HISTORY * len(turn.calls), "history")
        answer = Message("assistant", turn.answer, "history")
        called = list(dict.fromkeys(call.name for call in turn.outcomes))
        return [Message("user", self._question(turn, called, True), "history"), *exchanges, answer]

    def _exchanges(self, turn: Turn, tokens: int, part: Part) -> tuple[list[Message], list[Note]]:
        """Each round's calls and results. What the model wrote around its calls is left out."""
        messages: list[Message] = []
        notes = []
        results: dict[int, str] = {}
        # Short results first, so that a long one gets the room that they leave.
        calls = sorted(turn.outcomes, key=lambda call: len(call.result))
        for index, call in enumerate(calls):
            result = budget.head(call.result, tokens // (len(calls) - index))
            tokens -= budget.estimate(result)
            if result != call.result:
                notes.append(_cut_note(call, len(result)))
                result += say("cut_mark")
            results[call.number] = result
        for model_pass in turn.passes:
            if calls := [call for call in model_pass.calls if call.number in results]:
                messages += self._exchange(turn, model_pass, calls, results)
        return [replace(message, part=part) for message in messages], notes

    def _exchange(
        self, turn: Turn, model_pass: Pass, calls: list[Call], results: dict[int, str]
    ) -> list[Message]:
        if self._native:
            native = tuple(NativeCall(call.name, call.arguments) for call in calls)
            replies = [Message("tool", results[call.number]) for call in calls]
            return [Message("assistant", "", calls=native), *replies]
        written = dict.fromkeys(_as_placeholder(model_pass, call) for call in calls)
        lines = [
            result_line(call, results[call.number])
            if call.status == "done"
            else say("failure", reason=results[call.number], language=turn.language)
            for call in calls
        ]
        reply = say("results", lines=lines, language=turn.language)
        speaks_for_itself = all(
            is_sentence(call.result) and detect(call.result, turn.language) == turn.language
            for call in calls
        )
        if not speaks_for_itself:
            reply += "\n\n" + say("from_result", question=turn.question, language=turn.language)
        return [Message("assistant", "\n".join(written)), Message("user", reply)]


def _as_placeholder(model_pass: Pass, call: Call) -> str:
    """As the model wrote it where that was well formed, since the cache holds those tokens."""
    raw = model_pass.text[call.start : call.end]
    is_well_formed = re.fullmatch(r"\$\{[^{].*\)\}", raw, re.DOTALL) and f"{call.name}(" in raw
    return raw if is_well_formed else notation.placeholder(call.name, call.arguments)


def _steps(steps: Sequence[Step], language: Language = "en") -> list[Message]:
    messages = []
    for step in steps:
        if step.result:
            said = say("results", lines=[step.result], language=language)
        else:
            language = detect(step.user, language)
            likely = step.likely or step.calls
            said = say(
                "question", text=step.user, defined=step.offered, likely=likely, language=language
            )
        messages += [Message("user", said, "tools"), Message("assistant", step.assistant, "tools")]
    return messages


def _cut_note(call: Call, kept: int) -> Note:
    total = len(call.result)
    text = Text(
        f"The result of {call.name} was cut to fit: the model read {kept} of {total} characters.",
        f"O resultado de {call.name} foi cortado: o modelo leu {kept} de {total} caracteres.",
    )
    return Note(kind="cut", text=text)
