"""Checks the figures in an answer against the tools' results and the conversation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from callbacks.engine.numbers import Number, find_numbers, values_in
from callbacks.engine.record import Call, Mark, Turn
from callbacks.engine.text import fold

# How much text after a number can tell what it measures.
UNIT_LENGTH = 10

_MONEY_BEFORE = re.compile(r"(?:[$€£]|\b(?:USD|BRL|EUR)) ?$")
_DOLLARS = re.compile(r"(?<!R)\$|USD|d[oó]l+ar")
_DOLLARS_BEFORE = re.compile(r"(?<!R)\$ ?$")
_MONEY_AFTER = re.compile(r" ?(?:mil )?(?:reais|d[oó]lar|dollar|euro|USD|BRL|EUR)")
_MEASURE_AFTER = re.compile(
    r" ?(?:[°º]|degree|grau|[CF]\b|[ap]\.?m\b|o'clock|horas?\b)|[:h]\d\d", re.I
)
_LIST_MARKER = re.compile(r"(?:^|\n)[ \t]*\d\d?[.)]\Z")
_CLOCK = re.compile(r"(?<![\d:+-])(\d\d?)[:h](\d\d)")
_ABOUT_THE_TIME = re.compile(r"\b(?:time|hour|clock|horas?|horario|relogio)\b")
_NAME = re.compile(r"(?<=[^.!?\n] )(?:[A-ZÀ-Ú]|[a-z][A-Z])\w+")
_SMALL_COUNT = 10
_TURNS_REMEMBERED = 30


@dataclass(frozen=True)
class _Source:
    text: str
    values: frozenset[float]
    call: Call | None = None

    @classmethod
    def of(cls, text: str, call: Call | None = None) -> "_Source":
        values = values_in(text)
        twelve_hour = {float(int(hour) % 12 or 12) for hour, _ in _CLOCK.findall(text)}
        rounded = {round(value, digits) for value in values if value % 1 for digits in range(4)}
        return cls(text, frozenset(values | twelve_hour | rounded), call)

    def holds(self, number: Number) -> bool:
        return not self.values.isdisjoint(number.readings)


def is_price(text: str, number: Number) -> bool:
    before = _MONEY_BEFORE.search(text, max(0, number.start - 4), number.start)
    return bool(before or _MONEY_AFTER.match(text, number.end))


def is_measurement(text: str, number: Number) -> bool:
    """A temperature or a time of day."""
    return bool(_MEASURE_AFTER.match(text, number.end))


class Evidence:
    def __init__(self, history: Sequence[Turn], turn: Turn) -> None:
        self._question = turn.question
        self._calls = turn.outcomes
        self._sources = [
            source
            for past in (turn, *reversed(history[-_TURNS_REMEMBERED:]))
            for source in (
                *(_Source.of(call.result, call) for call in reversed(past.outcomes)),
                _Source.of(past.question),
            )
        ]

    def supports(self, text: str, number: Number, clause_start: int) -> bool:
        if text[number.start - 1 : number.start].isalpha() and not _CLOCK.search(
            text, max(0, number.start - 3), number.end
        ):
            return True  # Part of a name, such as H2O.
        if _LIST_MARKER.search(text[: number.end + 1], max(0, number.start - 9)):
            return True
        names = [n for n in _NAME.findall(text, clause_start, number.start) if self._was_asked(n)]
        sources = [s for s in self._sources if s.holds(number) and _may_be_about(s, names)]
        if _DOLLARS_BEFORE.search(text, max(0, number.start - 2), number.start):
            in_reais = [s for s in self._sources if "R$" in s.text]
            sources = [s for s in sources if not in_reais or _DOLLARS.search(s.text)]
        if sources:
            return True
        is_count = max(number.readings) <= _SMALL_COUNT and not (
            is_price(text, number) or is_measurement(text, number)
        )
        has_figures = any(call.figure is not None for call in self._calls)
        return bool(self._calls) and is_count and not has_figures

    def unstated(self, answer: str) -> list[Call]:
        """The calls whose results the answer leaves out, other than steps toward another."""
        said = values_in(answer)
        inputs = {value for call in self._calls for value in values_in(str(call.arguments))}
        missing = []
        for call in self._calls:
            if call.status != "done" or call.nested:
                continue
            if call.figure is not None:
                is_a_step = call.figure in inputs - values_in(str(call.arguments))
                is_said = is_a_step or any(_is_close(value, call.figure) for value in said)
            elif clocks := clock_times(call.result):
                is_about_more = self._news(call.result, answer) and not clock_times(answer)
                is_said = not clocks.isdisjoint(clock_times(answer)) or (
                    bool(is_about_more) and not _ABOUT_THE_TIME.search(fold(self._question))
                )
            else:
                is_said = bool(self._news(call.result, answer)) or not self._news(
                    call.result, call.result
                )
            if not is_said:
                missing.append(call)
        return missing

    def lacks_the_time(self, call: Call, answer: str) -> bool:
        """Where the time was asked for, and not the day or whatever else stands beside it."""
        said, clocks = values_in(answer), clock_times(call.result)
        is_said = any(minute in {0, *said} and said & {hour, hour + 12} for hour, minute in clocks)
        return bool(clocks and _ABOUT_THE_TIME.search(fold(self._question))) and not is_said

    def garbled_name(self, answer: str) -> str | None:
        """A name that nobody gave, in an answer that lacks part of a tool's list of names."""
        listed = [
            n
            for c in self._calls
            if isinstance(c.value, str)
            for n in _NAME.findall(f"a {c.value}")
        ]
        if all(name in answer for name in listed):
            return None
        known = fold(" ".join(source.text for source in self._sources))
        return next((name for name in _NAME.findall(answer) if fold(name) not in known), None)

    def adds_words(self, answer: str) -> bool:
        """Whether the answer says more than the question and the results do."""
        known = fold(" ".join([self._question, *(call.result for call in self._calls)]))
        return any(word not in known for word in re.findall(r"[^\W\d]{4,}", fold(answer)))

    def marks(self, answer: str) -> list[Mark]:
        """Where the answer holds values that only a tool of this turn knew."""
        asked = values_in(self._question)
        fresh = [s for s in self._sources if any(s.call is call for call in self._calls)]
        marks: list[Mark] = []
        for number in find_numbers(answer):
            call = next((s.call for s in fresh if s.holds(number)), None)
            if call and (call.figure in number.readings or not number.readings & asked):
                if marks and answer[marks[-1].end : number.start] in (":", "h"):
                    marks[-1].end = number.end
                else:
                    marks.append(Mark(start=number.start, end=number.end, call=call.number))
        for name in _NAME.finditer(answer):
            call = next((call for call in self._calls if name[0] in call.result), None)
            if call and name[0].isalpha() and not self._was_asked(name[0]):
                marks.append(Mark(start=name.start(), end=name.end(), call=call.number))
        return sorted(marks, key=lambda mark: mark.start)

    def _was_asked(self, word: str) -> bool:
        return fold(word) in fold(self._question)

    def _news(self, result: str, answer: str) -> list[str]:
        """The names and numbers of a result that are in the answer and not in the question."""
        names = [n for n in set(_NAME.findall(result)) if not self._was_asked(n) and n in answer]
        numbers = (values_in(result) & values_in(answer)) - values_in(self._question)
        return [*names, *map(str, numbers)]


def _may_be_about(source: _Source, names: list[str]) -> bool:
    """False for one product's price said of another."""
    if not names or source.call is None or not _NAME.search(source.text):
        return True
    about = fold(f"{source.text} {source.call.arguments}")
    return any(fold(name).removesuffix("s") in about for name in names)


def clock_times(text: str) -> set[tuple[int, int]]:
    return {(int(hour) % 12, int(minute)) for hour, minute in _CLOCK.findall(text)}


def _is_close(said: float, value: float) -> bool:
    return abs(said - value) <= 0.051
