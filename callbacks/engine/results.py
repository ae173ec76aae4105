"""A call's result as a line of text, for the model or in place of its answer."""

import re
from collections.abc import Sequence

from callbacks.engine import budget, notation
from callbacks.engine.language import detect
from callbacks.engine.record import Call, Note, Turn
from callbacks.engine.similarity import words
from callbacks.engine.templates import say
from callbacks.engine.text import Text

_SENTENCE = re.compile(r"[^\n{\[][^\n]* [^\n]*[.!?]|[^\n]+ = [^\n]+")
_LONGEST_SENTENCE = 300
_LONGEST_QUOTED = 600


def is_short(call: Call) -> bool:
    return len(call.result) <= _LONGEST_SENTENCE


def is_sentence(call: Call) -> bool:
    """Whether the result could stand as an answer by itself."""
    return is_short(call) and bool(_SENTENCE.fullmatch(call.result.strip()))


def speak_for_themselves(turn: Turn) -> bool:
    language = turn.language
    return all(is_sentence(c) and detect(c.result, language) == language for c in turn.outcomes)


def line(call: Call, result: str, among: int) -> str:
    """With its call in front only where needed, since a small model copies that too."""
    is_clear = is_sentence(call) or (among == 1 and re.search(r"[^\W\d]", result))
    if call.status != "done" or is_clear:
        return result.strip()
    return f"{notation.call(call.name, call.arguments)[:200]} = {result.strip()}"


def wording(calls: Sequence[Call]) -> str:
    """An answer in the tools' own words."""
    lines = [
        line(call, call.result[:_LONGEST_QUOTED], len(calls))
        + ("…" if len(call.result) > _LONGEST_QUOTED else "")
        for call in calls
    ]
    return joined(list(dict.fromkeys(lines)))


def joined(parts: Sequence[str]) -> str:
    """With a full stop after an equation, which would run into the next part."""
    ended = [f"{part}." if part[-1:].isdigit() else part for part in parts[:-1]]
    return " ".join([*ended, *parts[-1:]])


def failures(turn: Turn) -> list[Call]:
    """Calls that gave no result and that no later round made up for."""
    rounds = turn.passes_with_outcomes
    return [
        call
        for call in turn.outcomes
        if call.status == "denied" or (call.status == "failed" and call in rounds[-1].calls)
    ]


def is_explained(failure: Call, answer: str) -> bool:
    reason = set(re.findall(r"\w{4,}", failure.result.lower()))
    return sum(word in answer.lower() for word in reason) >= 0.8 * len(reason)


def is_ignored(call: Call, answer: str, turn: Turn) -> bool:
    """Whether the answer shares no word with the result. An action's needs no retelling."""
    news = words(call.result).keys() - words(turn.question).keys()
    is_shared = any(words(answer).get(stem, 0) > 0 for stem in news)
    return not (call.approved or is_shared)


def cut_to_fit(calls: Sequence[Call], tokens: int) -> tuple[dict[int, str], list[Note]]:
    """Each result by its call's number, and a note for each that was cut."""
    results, notes = {}, []
    # Short results first, so that a long one gets the room that they leave.
    for index, call in enumerate(sorted(calls, key=lambda call: len(call.result))):
        result = budget.head(call.result, tokens // (len(calls) - index))
        tokens -= budget.estimate(result)
        if result != call.result:
            kept, total = len(result), len(call.result)
            text = Text(
                f"The result of {call.name} was cut: the model read {kept} of {total} characters.",
                f"O resultado de {call.name} foi cortado: o modelo leu {kept} de {total} "
                "caracteres.",
            )
            notes.append(Note(kind="cut", text=text))
            result += say("cut_mark")
        results[call.number] = result
    return results, notes
