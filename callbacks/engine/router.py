"""Suggests the tools that a question is likely to need. The model is told, and decides."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from callbacks.engine import notation, templates
from callbacks.engine.classifier import NAMED, Classifier
from callbacks.engine.language import detect
from callbacks.engine.numbers import find_numbers
from callbacks.engine.record import Turn
from callbacks.engine.schema import resolve
from callbacks.engine.similarity import cosine, coverage, words
from callbacks.engine.templates import Step
from callbacks.engine.tool import Tool

# Labels in prompts/questions/ that name no tool.
_NONE, _AGAIN, _NESTED = "none", "again", "nested"

# Scores of the classifier.
_LEAST = 0.35
_SURE = 0.55
# The fit from which one of the user's own tools is suggested.
_FITS = 0.35
_MOST_DEFINED = 4
_MOST_EXAMPLES = 2
_training = threading.Lock()


@dataclass(frozen=True)
class Route:
    likely: Sequence[Tool] = ()
    """In the order of the calls expected, a tool once for each."""
    is_sure: bool = False
    """With no likely tool: whether the question surely needs none."""
    defined: Sequence[Tool] = ()
    """The user's own tools that are worth spelling out beside the question."""
    examples: Sequence[Step] = ()
    ranked: Sequence[Tool] = field(default=(), repr=False)
    """Every tool, the likeliest first."""
    is_nested: bool = False
    """Whether the first likely tool is expected to take the results of the others."""

    def still_to_call(self, turn: Turn) -> list[str]:
        """After one round that went well, the tools of a sure route that it left out."""
        names = [tool.name for tool in self.likely]
        if not turn.outcomes:
            return names
        called = {call.name for call in turn.outcomes}
        went_well = all(call.status == "done" for call in turn.outcomes) and called <= set(names)
        is_due = self.is_sure and len(turn.passes_with_outcomes) == 1 and went_well
        return [name for name in names if name not in called] if is_due else []


def classifier() -> Classifier:
    with _training:
        return _trained()


@cache
def _trained() -> Classifier:
    return Classifier(templates.labelled_questions())


def route(tools: Sequence[Tool], history: Sequence[Turn], turn: Turn) -> Route:
    taught = {tool.name: tool for tool in tools if tool.is_taught}
    earlier = _tools_of_last_turn(tools, history)
    scores = classifier().scores(_masked(turn.question, tools)) if taught else {}
    if not earlier:
        scores.pop(_AGAIN, None)
    labels = classifier().choose(scores) if taught else ()
    strength = max((scores[label] for label in labels), default=0)
    likely = [taught[label] for label in labels if label in taught]
    usual = sorted(taught.values(), key=lambda tool: -scores.get(tool.name, 0))

    # A built-in tool that is off still tells the topic, in English, to one that may stand in.
    topic = " ".join(sorted(set(labels) - {*taught, _NONE, _AGAIN, _NESTED}))
    fits = {t.name: _fit(t, turn.question, topic, not history) for t in tools if not t.is_taught}
    own = sorted((tool for tool in tools if tool.name in fits), key=lambda tool: -fits[tool.name])
    top = max(fits.values(), default=0)

    rival = 0 if topic else strength * (0.3 if _NONE in labels else 0.7)
    if top >= _FITS + rival:
        defined = [tool for tool in own[:_MOST_DEFINED] if fits[tool.name] >= 0.7 * top]
        examples = _nearest(declared_examples(own[0]), turn)[-1:]
        is_sure = top >= 2 * _FITS + rival
        return Route(_once_per_name(own[:1], turn), is_sure, defined, examples, own + usual)
    if _AGAIN in labels or (earlier and _only_changes_a_value(turn, scores, earlier)):
        defined = [tool for tool in earlier if not tool.is_taught][:_MOST_DEFINED]
        return Route(earlier, False, defined, ranked=[*earlier, *usual, *own])
    if likely and strength >= _LEAST:
        if _NESTED in labels and earlier:
            # The inner result is in the turn before.
            likely = [
                tool for tool in likely if tool not in earlier or scores[tool.name] >= _SURE
            ] or likely
        # A chain is incomplete without any of its tools. Of two requests, one may be a mistake.
        weakest = strength if _NESTED in labels else min(scores[tool.name] for tool in likely)
        shaped = _shaped(likely, _NESTED in labels, turn)
        return replace(shaped, is_sure=weakest >= _SURE, ranked=usual + own)

    # Words cannot rule out a tool that is described in the other language.
    foreign = [tool for tool in own if not _speaks(tool, turn)]
    is_sure = not foreign or (_NONE in labels and strength >= _SURE)
    # Beside built-in tools, the opening lists the others already.
    return Route((), is_sure, () if taught else foreign[:_MOST_DEFINED], (), own + usual)


def declared_examples(tool: Tool) -> list[Step]:
    return [
        Step(notation.placeholder(tool.name, example.arguments), example.question)
        for example in tool.examples
        if example.arguments is not None
    ]


def _shaped(likely: list[Tool], is_nested: bool, turn: Turn) -> Route:
    """The likely tools in the order of their calls, with examples of that."""
    names = {tool.name for tool in likely}
    steps = [
        s for s in templates.nearby_examples() if s.tools == names and s.is_nested == is_nested
    ]
    is_nested = is_nested and bool(steps)
    if is_nested:
        likely.sort(key=lambda tool: steps[0].calls.index(tool.name))
    elif len(likely) > 1:
        said = _masked(turn.question, likely).split()
        first_half = classifier().scores(" ".join(said[: len(said) // 2 + 1]))
        likely.sort(key=lambda tool: -first_half[tool.name])
    return Route(_once_per_name(likely, turn), examples=_nearest(steps, turn), is_nested=is_nested)


def _once_per_name(tools: Sequence[Tool], turn: Turn) -> list[Tool]:
    return [
        tool
        for tool in tools
        for _ in range(max(1, len(set(tool.names_in(turn.question)))) if tool.names_in else 1)
    ]


def _masked(question: str, tools: Sequence[Tool]) -> str:
    question = question.replace(NAMED, " ")
    for tool in tools:
        if tool.is_taught and tool.names_in:
            for name in tool.names_in(question):
                question = question.replace(name, NAMED, 1)
    return question


def _fit(tool: Tool, question: str, topic: str, is_first: bool) -> float:
    asked = words(f"{question} {topic}")
    texts = [notation.definition(tool), *(example.question for example in tool.examples)]
    fit = 2 * max(cosine(asked, words(text)) for text in texts)
    fit += 0.5 * coverage(words(tool.name), asked)
    if tool.names_in and tool.names_in(question):
        fit += 1
    properties = tool.parameters.get("properties", {})
    numbers_needed = sum(
        resolve(properties.get(name), tool.parameters).get("type") in ("number", "integer")
        for name in tool.parameters.get("required", ())
    )
    return fit - 0.6 * (is_first and numbers_needed > len(find_numbers(question)))


def _speaks(tool: Tool, turn: Turn) -> bool:
    texts = [tool.description, *(example.question for example in tool.examples)]
    return any(detect(text, "en") == turn.language for text in texts)


def _tools_of_last_turn(tools: Sequence[Tool], history: Sequence[Turn]) -> list[Tool]:
    names = {call.name for turn in history[-1:] for call in turn.outcomes}
    return [tool for tool in tools if tool.name in names]


def _only_changes_a_value(turn: Turn, scores: dict[str, float], earlier: Sequence[Tool]) -> bool:
    """Whether a short message is no more about anything else than about the last tool."""
    if len(turn.question.split()) > 6:
        return False
    same = scores.get(_AGAIN, 0) + max(scores.get(tool.name, 0) for tool in earlier)
    others = (s for label, s in scores.items() if label not in (_AGAIN, *(t.name for t in earlier)))
    return scores.get(_AGAIN, 0) > 0.15 and same > max(others, default=0) - 0.1


def _nearest(steps: Sequence[Step], turn: Turn) -> list[Step]:
    """The nearest last, where a small model heeds it most."""
    asked = words(turn.question)

    def nearness(step: Step) -> float:
        same_language = detect(step.user, turn.language) == turn.language
        same_numbers = len(find_numbers(step.user)) == len(find_numbers(turn.question))
        return cosine(asked, words(step.user)) + 0.1 * same_language + 0.15 * same_numbers

    return sorted(steps, key=nearness)[-_MOST_EXAMPLES:]
