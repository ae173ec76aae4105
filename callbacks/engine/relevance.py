"""Which tools and examples a question resembles."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from callbacks.engine import notation, templates
from callbacks.engine.similarity import Index
from callbacks.engine.templates import Step
from callbacks.engine.tool import Tool


@dataclass(frozen=True)
class Match:
    score: float
    tools: frozenset[str]
    """Empty for an example that needs no tool."""
    example: Step | None = None


@lru_cache(maxsize=16)
def _index(texts: tuple[str, ...]) -> Index:
    return Index(texts)


def declared_examples(tool: Tool) -> list[Step]:
    return [
        Step(notation.placeholder(tool.name, example.arguments), example.question)
        for example in tool.examples
        if example.arguments is not None
    ]


class Relevance:
    def __init__(self, tools: Sequence[Tool]) -> None:
        builtin = {tool.name for tool in tools if tool.source == "builtin"}
        steps = [step for step in templates.nearby_examples() if builtin and step.tools <= builtin]
        self._entries = [(step.user, Match(0, step.tools, step)) for step in steps]
        for tool in tools:
            if tool.source != "builtin":
                itself = frozenset([tool.name])
                texts = [notation.summary(tool), notation.definition(tool)]
                texts += [
                    example.question for example in tool.examples if example.arguments is None
                ]
                self._entries += [(text, Match(0, itself)) for text in texts]
                self._entries += [(s.user, Match(0, itself, s)) for s in declared_examples(tool)]
        self._index = _index(tuple(text for text, _ in self._entries))

    def matches(self, question: str) -> list[Match]:
        """The closest first."""
        scored = zip(self._index.scores(question), self._entries, strict=True)
        found = [Match(score, match.tools, match.example) for score, (_, match) in scored]
        return sorted(found, key=lambda match: -match.score)
