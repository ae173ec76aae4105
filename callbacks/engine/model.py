"""What the engine needs from a language model."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from callbacks.engine.tool import Arguments, Schema, Tool

Role = Literal["system", "user", "assistant", "tool"]
Part = Literal["tools", "history", "question", "results"]

TINY = "tiny"
"""Among a model's capabilities when it has under a billion parameters."""


@dataclass(frozen=True)
class NativeCall:
    name: str
    arguments: Arguments


@dataclass(frozen=True)
class Message:
    role: Role
    content: str
    part: Part = "question"
    """What the message is there for, in the token costs. It is not sent."""
    calls: tuple[NativeCall, ...] = ()


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    max_tokens: int
    temperature: float = 0
    think: bool = False
    schema: Schema | None = None
    native_tools: Sequence[Tool] = ()


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int
    output_tokens: int
    prompt_seconds: float
    output_seconds: float
    hit_limit: bool = False


@dataclass(frozen=True)
class Chunk:
    """A piece of a reply. An empty one only says that the model is still at work."""

    text: str = ""
    thinking: str = ""
    calls: tuple[NativeCall, ...] = ()
    usage: Usage | None = None
    """Only on the last chunk."""


class PromptTooLongError(Exception):
    """The model refused a prompt that does not fit its context."""


class Model(Protocol):
    @property
    def context_tokens(self) -> int: ...

    @property
    def capabilities(self) -> frozenset[str]:
        """Such as "tools", "thinking" and `TINY`."""

    def stream(self, request: Request) -> Generator[Chunk, None, None]:
        """Yield at least every 0.1 s, and free the model at once when closed.

        A stream ends with a chunk that has `usage`, or raises `UserError` or
        `PromptTooLongError`. Safe to call from many threads.
        """
