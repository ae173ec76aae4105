"""What a message asks of the built-in tools, as learnt from prompts/questions/."""

import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from callbacks.engine import templates
from callbacks.engine.classifier import NAMED, Classifier
from callbacks.engine.tool import Tool

# Labels in prompts/questions/ that name no tool.
NONE, AGAIN, _NESTED = "none", "again", "nested"

# A second tool needs a clause of its own, and some support from the whole message.
_LEAST_IN_CLAUSE = 0.45
_LEAST_IN_WHOLE = 0.2
# A missed call costs the answer, while the model can still pass over a needless suggestion.
_BIAS_TO_CALL = 0.08
_DOUBT, _LEAST_IN_DOUBT = 0.1, 0.25
_CLAUSE_BREAK = re.compile(r"(?i)[,.?!;:] | (?=(?:and|also|plus|then|e|também|tbm?) )")
_MOST_BREAKS = 12
_training = threading.Lock()


@dataclass(frozen=True)
class Intent:
    tools: Sequence[str] = ()
    """In the order asked for. In a chain, the outer one comes first."""
    is_nested: bool = False
    is_again: bool = False
    """Whether it asks for the last turn's tools with another value."""
    strength: float = 0
    scores: Mapping[str, float] = field(default_factory=dict)
    """About 1 for a label that surely applies, about 0 for one that does not."""

    @property
    def is_a_toss_up(self) -> bool:
        """Whether a tool is about as likely as none."""
        rival = max(
            (s for label, s in self.scores.items() if label not in (NONE, AGAIN)), default=0
        )
        return rival > _LEAST_IN_DOUBT and abs(rival - self.scores[NONE]) < _DOUBT


def classifier() -> Classifier:
    with _training:
        return _trained()


@cache
def _trained() -> Classifier:
    return Classifier(
        [
            (question, [labels] if _NESTED in labels else labels.split())
            for question, labels in templates.labelled_questions()
        ]
    )


def read_intent(question: str, tools: Sequence[Tool], may_repeat: bool) -> Intent:
    text = _masked(question, tools)
    scores = _scores(text, may_repeat)
    label = _best(scores)
    if label in (NONE, AGAIN):
        return Intent(is_again=label == AGAIN, strength=scores[label], scores=scores)
    if _NESTED in label:
        inner, outer, _ = label.split()
        return Intent([outer, inner], is_nested=True, strength=scores[label], scores=scores)
    strength, pair = max(_pairs(text, scores), default=(0.0, []))
    if strength >= _LEAST_IN_CLAUSE:
        return Intent(pair, strength=strength, scores=scores)
    return Intent([label], strength=scores[label], scores=scores)


def _pairs(text: str, whole: Mapping[str, float]) -> list[tuple[float, list[str]]]:
    """Each way to read the message as two requests, with the strength of the weaker."""
    pairs = []
    for place in islice(_CLAUSE_BREAK.finditer(text), _MOST_BREAKS):
        halves = [_scores(half, False) for half in (text[: place.start()], text[place.end() :])]
        labels = [_best(half) for half in halves]
        if labels[0] != labels[1] and all(
            label != NONE and _NESTED not in label and whole[label] > _LEAST_IN_WHOLE
            for label in labels
        ):
            pairs.append((min(max(half.values()) for half in halves), labels))
    return pairs


def _scores(text: str, may_repeat: bool) -> dict[str, float]:
    scores = classifier().scores(text)
    scores[NONE] -= _BIAS_TO_CALL
    return {label: score for label, score in scores.items() if may_repeat or label != AGAIN}


def _best(scores: Mapping[str, float]) -> str:
    return max(scores, key=scores.__getitem__)


def _masked(question: str, tools: Sequence[Tool]) -> str:
    question = question.replace(NAMED, " ")
    for tool in tools:
        if tool.is_taught and tool.names_in:
            for name in tool.names_in(question):
                question = question.replace(name, NAMED, 1)
    return question
