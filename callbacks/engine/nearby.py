"""Picks the worked examples that stand just before a question, where a small model heeds them."""

from collections.abc import Collection, Sequence

from callbacks.engine import notation, templates
from callbacks.engine.language import detect
from callbacks.engine.numbers import count_numbers
from callbacks.engine.record import Turn
from callbacks.engine.similarity import cosine, words
from callbacks.engine.templates import Step
from callbacks.engine.tool import Tool

_MOST_EXAMPLES = 2


def for_taught_tools(names: Collection[str], is_nested: bool, turn: Turn) -> list[Step]:
    steps = [s for s in templates.nearby_examples() if s.tools == set(names)]
    return _by_nearness([s for s in steps if s.is_nested == is_nested], turn)[-_MOST_EXAMPLES:]


def for_own_tool(tool: Tool, turn: Turn) -> list[Step]:
    return _by_nearness(declared_examples(tool), turn)[-1:]


def rehearsal(names: Collection[str], is_follow_up: bool, turn: Turn) -> list[Step]:
    """A whole exchange with these tools, in the question's language."""
    fitting = [
        (step, dialogue)
        for dialogue in templates.rehearsals(turn.language)
        for place, step in enumerate(dialogue)
        if not step.result and step.tools == set(names) and bool(place) == is_follow_up
    ]
    nearest = _by_nearness([step for step, _ in fitting], turn)[-1:]
    return next((dialogue for step, dialogue in fitting if step in nearest), [])


def declared_examples(tool: Tool) -> list[Step]:
    return [
        Step(notation.placeholder(tool.name, example.arguments), example.question)
        for example in tool.examples
        if example.arguments is not None
    ]


def _by_nearness(steps: Sequence[Step], turn: Turn) -> list[Step]:
    """The nearest last."""
    asked, numbers = words(turn.question), count_numbers(turn.question)

    def nearness(step: Step) -> float:
        same_language = detect(step.user, turn.language) == turn.language
        same_numbers = count_numbers(step.user) == numbers
        # Without a tool, the nearest example decides whether a question is answered at all.
        same_mood = not step.tools and ("?" in step.user) == ("?" in turn.question)
        alike = 0.4 * same_language + 0.15 * same_numbers + 0.1 * same_mood
        return cosine(asked, words(step.user)) + alike

    return sorted(steps, key=nearness)
