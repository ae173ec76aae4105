"""How well a question fits one of the user's own tools, by what the tool declares."""

from callbacks.engine import notation
from callbacks.engine.language import detect
from callbacks.engine.numbers import count_numbers
from callbacks.engine.schema import resolve
from callbacks.engine.similarity import cosine, coverage, words
from callbacks.engine.text import Language
from callbacks.engine.tool import Tool


def fit(tool: Tool, question: str, topic: str, is_first: bool) -> float:
    """About 0 for an unrelated tool, and 1 or more for one that the question all but names."""
    texts = [notation.definition(tool), *(example.question for example in tool.examples)]
    lacks_numbers = is_first and _lacks_numbers(tool, question)
    score = 0.0
    if tool.names_in and tool.names_in(question):
        # Several tools may take the same name, so the other words must tell them apart.
        question, *texts = (_without(tool.names_in(text), text) for text in (question, *texts))
        score += 1.5
    asked = words(f"{question} {topic}")
    score += 2 * max(cosine(asked, words(text)) for text in texts)
    score += 0.5 * coverage(words(tool.name), asked)
    return score - 0.6 * lacks_numbers


def _lacks_numbers(tool: Tool, question: str) -> bool:
    properties = tool.parameters.get("properties", {})
    needed = sum(
        resolve(properties.get(name), tool.parameters).get("type") in ("number", "integer")
        for name in tool.parameters.get("required", ())
    )
    return needed > 0 and needed > count_numbers(question)


def is_named(tool: Tool, question: str) -> bool:
    return words(tool.name).keys() <= words(question).keys()


def speaks(tool: Tool, language: Language) -> bool:
    texts = [tool.description, *(example.question for example in tool.examples)]
    return any(detect(text, "en") == language for text in texts)


def _without(names: list[str], text: str) -> str:
    for name in names:
        text = text.replace(name, " ")
    return text
