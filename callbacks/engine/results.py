"""A call's result as a line of text, for the model or in place of its answer."""

import re
from collections.abc import Sequence

from callbacks.engine import budget, notation
from callbacks.engine.language import detect
from callbacks.engine.record import Call, Note, Turn
from callbacks.engine.templates import say
from callbacks.engine.text import Text

_SENTENCE = re.compile(r"[^\n{\[][^\n]* [^\n]*[.!?]|[^\n]+ = [^\n]+")
_LONGEST_SENTENCE = 300


def is_sentence(call: Call) -> bool:
    """Whether the result could stand as an answer by itself."""
    return len(call.result) <= _LONGEST_SENTENCE and bool(_SENTENCE.fullmatch(call.result.strip()))


def speak_for_themselves(turn: Turn) -> bool:
    language = turn.language
    return all(is_sentence(c) and detect(c.result, language) == language for c in turn.outcomes)


def line(call: Call, result: str, among: int) -> str:
    """With its call in front only where needed, since a small model copies that too."""
    is_clear = is_sentence(call) or (among == 1 and re.search(r"[^\W\d]", result))
    if call.status != "done" or is_clear:
        return result.strip()
    return f"{notation.call(call.name, call.arguments)[:200]} = {result.strip()}"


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
