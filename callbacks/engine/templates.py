"""Loads the wording and the examples under prompts/."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import yaml

from callbacks.engine.syntax import NAME
from callbacks.engine.text import Language

_PACKAGE = Path(__file__).parent.parent


@dataclass(frozen=True)
class Step:
    """One exchange of an example: a user's message or a tool's result, and the reply."""

    assistant: str
    user: str = ""
    result: str = ""
    offered: Sequence[str] = ()
    likely: Sequence[str] | None = None

    @property
    def calls(self) -> list[str]:
        """The tools that the reply calls, in order."""
        unquoted = re.sub(r"'[^']*'", "", self.assistant)
        return re.findall(rf"({NAME})\(", unquoted)

    @property
    def is_nested(self) -> bool:
        return len(self.calls) > self.assistant.count("${")

    @property
    def is_repeated(self) -> bool:
        """Whether a tool that is defined on the spot is called several times."""
        return bool(self.offered) and len(self.calls) > 1

    @property
    def tools(self) -> set[str]:
        return {*self.calls, *(self.likely or ())}


def _folder() -> Path:
    shipped = _PACKAGE / "prompts"
    return shipped if shipped.is_dir() else _PACKAGE.parent / "prompts"


@cache
def _macros() -> Any:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_folder()), undefined=jinja2.StrictUndefined
    )
    return environment.get_template("instructions.jinja").module


def say(macro: str, **values: object) -> str:
    return str(getattr(_macros(), macro)(**values))


def _load(name: str) -> Any:
    return yaml.load((_folder() / name).read_text("utf-8"), yaml.CSafeLoader)


@cache
def opening_examples() -> list[list[Step]]:
    return [[Step(**step) for step in dialogue] for dialogue in _load("examples.yaml")]


@cache
def unseen_tool_examples() -> list[Step]:
    return [Step(**step) for step in _load("unseen-tools.yaml")]


@cache
def nearby_examples() -> list[Step]:
    return [Step(reply, question) for question, reply in _load("nearby.yaml").items()]


@cache
def rehearsals(language: Language) -> list[list[Step]]:
    return [[Step(**step) for step in dialogue] for dialogue in _load("rehearsals.yaml")[language]]


def labelled_questions() -> list[tuple[str, str]]:
    return [
        (question, labels)
        for language in ("en", "pt")
        for labels, questions in _load(f"questions/{language}.yaml").items()
        for question in questions
    ]
