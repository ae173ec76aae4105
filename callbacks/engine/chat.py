"""A conversation: the one way into the engine."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from callbacks.engine.events import Event
from callbacks.engine.intent import classifier
from callbacks.engine.language import detect
from callbacks.engine.model import Message, Model, Request
from callbacks.engine.numbers import find_numbers, parse_argument
from callbacks.engine.options import Options
from callbacks.engine.record import Call, Pass, Turn
from callbacks.engine.tool import Tool
from callbacks.engine.turn import Setup, TurnRun

Events = Generator[Event, None, None]


@dataclass
class Chat:
    """Any field may be replaced between turns."""

    model: Model
    tools: Sequence[Tool]
    options: Options = field(default_factory=Options)
    turns: list[Turn] = field(default_factory=list)
    _running: TurnRun | None = field(default=None, init=False, repr=False)

    def stream(self, question: str) -> Events:
        """Run a turn, which is `turns[-1]` from the first event on. Closing it is Stop."""
        yield from self._run(question, self.turns[:])

    def ask(self, question: str) -> Turn:
        deque(self.stream(question), maxlen=0)
        return self.turns[-1]

    def retry(self) -> Events:
        """Replace the last turn with a new try. An action that was approved is not run again."""
        last = self.turns.pop()
        approved = [*last.carried_over, *(call for call in last.calls_run if call.approved)]
        yield from self._run(last.question, self.turns[:], known=approved)

    def what_if(self, turn: Turn, call: int, result: str) -> Events:
        """Answer an earlier turn again, as a new turn, with one result edited."""
        original = turn.calls[call]
        edit = {"result": result, "value": self._edited_value(original, result, turn)}
        edited = original.model_copy(
            update=edit | {"status": "done", "edited": True, "offline": False, "credit": ""}
        )
        last = next(i for i, p in enumerate(turn.passes) if any(c is original for c in p.calls))
        replay = [p for p in turn.passes[: last + 1] if p in turn.passes_with_outcomes]
        position = next(index for index, other in enumerate(self.turns) if other is turn)
        yield from self._run(turn.question, self.turns[:position], [edited, *turn.outcomes], replay)

    def decide(self, call: int, allow: bool) -> None:
        """Answer an `ApprovalNeeded`, from any thread."""
        if running := self._running:
            running.runner.decide(call, allow)

    def warm(self, is_called_off: Callable[[], bool] = lambda: False) -> None:
        """Have the model read the instructions and the turns so far, before the next question."""
        setup = Setup(self.model, self.tools, self.options)
        classifier()
        request = Request(
            [*setup.prompt().start(self.turns), Message("user", ".")],
            max_tokens=1,
            native_tools=self.tools if setup.is_native else (),
        )
        with closing(self.model.stream(request)) as chunks:
            for _ in chunks:
                if is_called_off():
                    break

    def _run(
        self,
        question: str,
        history: list[Turn],
        known: Sequence[Call] = (),
        replay: Sequence[Pass] = (),
    ) -> Events:
        language = detect(question, history[-1].language if history else self.options.language)
        turn = Turn(question=question, language=language)
        turn.carried_over = [call for call in known if call.approved]
        setup = Setup(self.model, self.tools, self.options)
        self._running = TurnRun(setup, history, turn, known, list(replay))
        self.turns.append(turn)
        try:
            yield from self._running.events()
        finally:
            self._running = None

    @staticmethod
    def _edited_value(original: Call, result: str, turn: Turn) -> float | None:
        """The number that stands where the value stood, or the only one."""
        before, after = find_numbers(original.result), find_numbers(result)
        places = [
            index for index, number in enumerate(before) if original.figure in number.readings
        ]
        if not places or len(after) not in (1, len(before)):
            return None
        number = after[min(places[-1], len(after) - 1)]
        if len(number.readings) == 1:
            return next(iter(number.readings))
        spelling = result[number.start : number.end]
        # In prose, "5.999" and "5,999" both group thousands in their own language.
        is_grouped = ("." if turn.language == "pt" else ",") in spelling
        return max(number.readings) if is_grouped else parse_argument(spelling, turn.language)
