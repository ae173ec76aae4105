"""The one place where a page starts a turn."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field

from callbacks.engine.chat import Chat
from callbacks.engine.events import Event
from callbacks.engine.model import Model
from callbacks.engine.text import Text, UserError
from callbacks.engine.tool import Tool
from callbacks.ollama import Runtime
from callbacks.web.conversations import Conversation

WAIT_SECONDS = 0.1


@dataclass(frozen=True)
class Job:
    question: str
    start: Callable[[Chat], Generator[Event, None, None]]
    """Such as `Chat.retry`."""


@dataclass(frozen=True)
class Waiting:
    """The turn has not begun, and why. It comes every few seconds, and soon after Stop."""

    reason: Text


@dataclass
class Runner:
    runtime: Runtime
    tools: Callable[[Conversation], Sequence[Tool]]
    _running: dict[Conversation, Chat] = field(default_factory=dict, init=False)

    def run(self, conversation: Conversation, job: Job) -> Generator[Event | Waiting, None, None]:
        """Add a turn to the conversation. Closing this is Stop.

        A `UserError` before the first engine event refuses the job and changes nothing.
        """
        yield from self.wait_for_model()
        chat = conversation.chat = self._running[conversation] = self.chat_of(conversation)
        try:
            yield from job.start(chat)
        finally:
            conversation.chat = None
            self._running.pop(conversation, None)

    def chat_of(self, conversation: Conversation) -> Chat:
        tools = self.tools(conversation)
        return Chat(self.model(), tools, conversation.options, conversation.turns)

    def wait_for_model(self) -> Iterator[Waiting]:
        self.runtime.retry()
        while (status := self.runtime.status).stage == "starting":
            yield Waiting(status.text)
            time.sleep(WAIT_SECONDS)

    def model(self) -> Model:
        model, status = self.runtime.model, self.runtime.status
        if model is None:
            raise UserError(status.text.en, status.text.pt)
        return model

    def is_using_model(self) -> bool:
        """Whether a turn is running, other than one that waits for an approval."""
        return any(
            all(call.status != "awaiting" for turn in chat.turns[-1:] for call in turn.calls)
            for chat in list(self._running.values())
        )
