"""What the engine needs to know about a tool, wherever it came from."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from callbacks.engine.text import Language, Text, UserError

Arguments = dict[str, Any]
Schema = dict[str, Any]
Source = Literal["builtin", "catalogue", "python", "sheet", "formula", "web", "mcp", "workspace"]

# A schema key for a parameter whose value must have been named in the conversation.
FROM_USER = "x-from-user"


@dataclass(frozen=True)
class Context:
    """What a running tool may know about the turn."""

    language: Language = "en"
    sample_data: bool = False
    home_city: str | None = None
    was_named: Callable[[str], bool] = lambda _: True
    """Whether the conversation has named something, as opposed to the model making it up."""
    cancelled: threading.Event = field(default_factory=threading.Event)
    """Set on Stop and at the time limit, so that a slow tool can give up."""


@dataclass(frozen=True)
class Result:
    text: str
    """What the model and the panels read: best a short sentence in the user's language."""
    value: float | str | None = None
    """What stands for this result inside another placeholder. The text, when left out."""
    sample: bool = False
    credit: str = ""
    """Where the data came from: shown beside the result, never given to the model."""


@dataclass(frozen=True)
class Heard:
    question: str
    language: Language
    results: str
    """What the tools gave in this turn so far or, failing that, in the one before."""


class NeedsHomeCityError(UserError):
    """Ends the turn with this error's text as a question to the user."""


class OfflineError(UserError):
    """The tool needs the network and has none. The page offers sample data."""


@dataclass(frozen=True)
class Example:
    question: str
    arguments: Mapping[str, Any] | None = None
    """With arguments the model is shown the call. Without, the question only points to the tool."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Schema
    """A JSON schema of type object. Positional arguments follow the order of its properties."""
    run: Callable[[Arguments, Context], Result]
    """Gets arguments that fit the schema. Raises `UserError` to fail readably."""
    source: Source = "python"
    aliases: tuple[str, ...] = ()
    examples: tuple[Example, ...] = ()
    seconds: float = 20
    """The time limit of one call, not counting a wait for approval."""
    needs_approval: bool = False
    preview: Callable[[Arguments], str] | None = None
    """What the owner sees before approving, such as a diff."""
    reads_private: bool = False
    sends_out: bool = False
    """Whether its arguments leave this machine."""
    names_in: Callable[[str], list[str]] | None = None
    """Finds in a question the names of things that the tool holds, such as its products."""
    holds: Callable[[str], bool] | None = None
    """Whether a question mentions some other value that the tool holds, such as a weekday."""
    reread: Callable[[Arguments, Heard], Arguments] | None = None
    """Sets a call's arguments right by what was said, where that leaves no doubt."""
    remark_on: Callable[[float], Text] | None = None
    """Tells the model what a result's figure means, which a small model cannot judge."""

    @property
    def is_taught(self) -> bool:
        """Whether the examples under prompts/ are about this tool."""
        return self.source in ("builtin", "catalogue")
