"""Says what is wrong with an outcome. The rules are in docs/evaluation.md."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from callbacks.engine.facts import clock_times
from callbacks.engine.text import Language
from callbacks.evaluation.suite import CallMade, Case, Outcome

# Scoring reads numbers and language in its own, fixed way: were it to share the engine's
# readers, a fault in them would mark itself right.
_TELLING_WORDS: dict[Language, str] = {
    "en": "and are at be can cost costs equals for has have hello help how i in is it not of "
    "should that the there this to today we wear what will with would yes you your",
    "pt": "com como custa custam da dá de e é em equivale equivalem está eu faz fica hoje isso "
    "na não o olá os para por posso que sai são sim têm temos um uma você vocês",
}
_LIST_MARKER = re.compile(r"^\s*\d{1,2}[.)] ", re.MULTILINE)
_FIGURE = re.compile(r"(?:(?<!\w)-)?\d(?:[\d.,]*\d)?")
_CALL_SYNTAX = re.compile(r'\$\{|</?tool_|\{\s*"')
_UNIMPORTANT_SIGNS = str.maketrans("", "", " ,./-_*^'\"")


def fault(case: Case, outcome: Outcome) -> str | None:
    if outcome.error:
        return outcome.error
    if case.expect.calls is not None:
        return None if _pair_up(outcome.calls, case.expect.calls) else "not the expected calls"
    return next(_chat_faults(case, outcome), None)


def _chat_faults(case: Case, outcome: Outcome) -> Iterator[str]:
    expect, answer = case.expect, outcome.answer
    called = {call.name for call in outcome.calls}
    if called != set(expect.tools):
        yield f"called {sorted(called)}, not {sorted(expect.tools)}"
    if not answer.strip():
        yield "no answer"
    if _CALL_SYNTAX.search(answer):
        yield "call syntax in the answer"

    words = re.findall(r"\w+", answer.lower())
    votes = {key: sum(map(words.count, text.split())) for key, text in _TELLING_WORDS.items()}
    if votes[case.language] < max(votes.values()):
        yield "not in the question's language"
    if called and not votes[case.language] and "=" not in answer:
        yield "not a sentence"

    figures = _figures(answer)
    for number in expect.numbers:
        if not any(_matches(figure, [number]) for figure in figures):
            yield f"{number:g} is missing"
    yield from (f"{word} is missing" for word in expect.words if word.lower() not in answer.lower())

    sources = " ".join(case.turns + [f"{c.arguments} {c.result}" for c in outcome.calls])
    if "current_time" in expect.tools and clock_times(answer).isdisjoint(clock_times(sources)):
        yield "the time is missing"
    known = [reading for figure in _figures(sources) for reading in figure]
    known += expect.earlier + [hour or 12 for hour, _ in clock_times(sources)]
    must_be_sourced = called or re.search(r"\$ ?\d", answer)
    if must_be_sourced and not all(_matches(figure, known) for figure in figures):
        yield "a number with no source"


def _figures(text: str) -> list[list[float]]:
    """Each number, read with a decimal point and with a decimal comma."""
    spellings = (
        (figure.replace(",", ""), figure.replace(".", "").replace(",", "."))
        for figure in _FIGURE.findall(_LIST_MARKER.sub("", text))
    )
    return [[float(one) for one in pair if one.count(".") < 2] for pair in spellings]


def _matches(figure: list[float], values: Iterable[float]) -> bool:
    return any(
        abs(reading - value) <= (0.06 if value % 1 else 0.001)
        for value in values
        for reading in figure
    )


def _pair_up(made: Sequence[CallMade], expected: Sequence[CallMade]) -> bool:
    if len(made) != len(expected) or not made:
        return len(made) == len(expected)
    return any(
        made[0].name == wanted.name
        and _accepts(wanted.arguments, made[0].arguments)
        and _pair_up(made[1:], [*expected[:index], *expected[index + 1 :]])
        for index, wanted in enumerate(expected)
    )


def _accepts(wanted: Any, given: Any) -> bool:
    match wanted, given:
        case dict(), dict():
            options = {key: v if isinstance(v, list) else [v] for key, v in wanted.items()}
            return all(
                any(_accepts(option, given[key]) for option in options.get(key, ()))
                if key in given
                else "" in options[key]
                for key in options.keys() | given.keys()
            )
        case list(), list():
            return len(wanted) == len(given) and all(map(_accepts, wanted, given))
        case str(), str():
            return _plain(wanted) == _plain(given)
    return bool(wanted == given) and isinstance(wanted, bool) == isinstance(given, bool)


def _plain(text: str) -> str:
    return text.translate(_UNIMPORTANT_SIGNS).lower()
