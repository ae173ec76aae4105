"""Builds a pass's messages within the context. What varies goes last, for the model's cache."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from callbacks.engine import budget, notation, results
from callbacks.engine.model import Message, NativeCall
from callbacks.engine.numbers import count_numbers
from callbacks.engine.opening import as_messages, call_hint, opening
from callbacks.engine.record import Call, Note, Turn
from callbacks.engine.router import Route
from callbacks.engine.templates import say
from callbacks.engine.text import Text, UserError
from callbacks.engine.tool import Tool

# Sizes in tokens.
_RESULT_IN_HISTORY = 150
_LEAST_FOR_RESULTS = 200
_MOST_HISTORY = 900

_CONTROL_TOKEN = re.compile(r"<(?=[|｜]|(?:start|end)_of_turn>)")


class Prompt:
    def __init__(
        self, tools: Sequence[Tool], native: bool, context_tokens: int, reply_tokens: int
    ) -> None:
        tokens = context_tokens - min(reply_tokens, context_tokens // 4)
        self._native = native
        self._tools = {tool.name: tool for tool in tools}
        if native:
            self.opening = [Message("system", say("native_system"), "tools")]
            # JSON takes about twice the room of our own notation.
            tokens -= 2 * sum(map(notation.token_cost, tools))
        else:
            self.opening = opening(tools, context_tokens)
        self._room = tokens - budget.cost(self.opening)

    def start(self, history: Sequence[Turn]) -> list[Message]:
        """What the next turn's messages will begin with."""
        earlier, _ = self._history(history, self._room - _LEAST_FOR_RESULTS)
        return [*self.opening, *map(_without_control_tokens, chain.from_iterable(earlier))]

    def messages(
        self, history: Sequence[Turn], turn: Turn, route: Route, nudge: str, share: float
    ) -> tuple[list[Message], list[Note]]:
        """The messages, and a note for each cut. `share` shrinks the room after a refusal."""
        examples = [] if self._native else as_messages(route.examples, turn.language)
        nudges = [Message("user", nudge)] if nudge else []
        room = int(self._room * share) - budget.cost(examples + nudges)
        bare, _ = self._exchange(turn, route, result_tokens=0)
        if room - budget.cost(bare) < _LEAST_FOR_RESULTS:
            raise UserError(
                "This message is too long for the model to read. Send a shorter one, "
                "or switch some tools off.",
                "Esta mensagem é longa demais para o modelo. Envie uma mais curta "
                "ou desligue algumas ferramentas.",
            )
        asked, notes = self._exchange(turn, route, (room - budget.cost(bare)) * 7 // 8)
        earlier, left_out = self._history(history, room - budget.cost(asked))
        if left_out:
            text = Text(
                f"The oldest {left_out} of {len(history)} turns did not fit and were left out.",
                f"Os turnos mais antigos não couberam: {left_out} de {len(history)} ficaram fora.",
            )
            notes.append(Note(kind="cut", text=text))
        # Examples never come between a question and the turn that it may follow up. Otherwise they
        # come last, as everything after them is read afresh.
        place = len(earlier) - (not route.stands_alone(turn))
        before, last = chain.from_iterable(earlier[:place]), chain.from_iterable(earlier[place:])
        varying = [*before, *examples, *last, *asked, *nudges]
        return [*self.opening, *map(_without_control_tokens, varying)], notes

    def _exchange(
        self, turn: Turn, route: Route, result_tokens: int
    ) -> tuple[list[Message], list[Note]]:
        """The question with the results so far.

        The model's own calls are not shown again: a small model copies them in place of answering.
        """
        calls, language = turn.outcomes, turn.language
        texts, cuts = results.cut_to_fit(calls, result_tokens)
        if self._native:
            return [Message("user", turn.question), *_native_rounds(turn, texts)], cuts
        lines = [
            results.line(call, texts[call.number], len(calls)) + self._remark(call, turn)
            if call.status == "done"
            else say("failure", reason=texts[call.number], language=language)
            for call in calls
        ]
        to_call = route.still_to_call(turn)
        parts = [turn.question]
        if to_call:
            # A small model would put a result in the place of the question's own figures.
            if calls and (route.is_nested or count_numbers(turn.question) < 2):
                parts.append(say("results", lines=lines))
            parts.append(call_hint(to_call, Route() if calls else route))
        elif calls:
            parts.append(say("answer_with", lines=lines, language=language))
            if not results.speak_for_themselves(turn):
                parts.append(say("reminder", question=turn.question, language=language))
        elif route.is_sure and self._tools:
            parts.append(say("reply", language=language))
        definitions = [
            budget.head(notation.definition(tool), self._room // 3 // (place + 1) ** 2)
            for place, tool in enumerate(route.defined)
        ]
        said = say("definitions", tools=definitions) + "\n".join(parts)
        return [Message("user", said, "results" if calls else "question")], cuts

    def _remark(self, call: Call, turn: Turn) -> str:
        """Made here and not by the tool's run, so that it follows a result that was edited."""
        tool = self._tools.get(call.name)
        if not (tool and tool.remark_on) or call.figure is None or call.nested:
            return ""
        return f" {tool.remark_on(call.figure).of(turn.language)}"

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
        asked, _ = self._exchange(turn, Route(is_sure=True), _RESULT_IN_HISTORY * len(turn.calls))
        return [replace(m, part="history") for m in (*asked, Message("assistant", turn.answer))]


def _without_control_tokens(message: Message) -> Message:
    """Ollama would read these as the end of a message, and so let a text speak as anyone."""
    return replace(message, content=_CONTROL_TOKEN.sub("< ", message.content))


def _native_rounds(turn: Turn, texts: dict[int, str]) -> list[Message]:
    messages = []
    for model_pass in turn.passes:
        if calls := [call for call in model_pass.calls if call.number in texts]:
            made = tuple(NativeCall(call.name, call.arguments) for call in calls)
            messages.append(Message("assistant", "", "results", made))
            messages += [Message("tool", texts[call.number], "results") for call in calls]
    return messages
