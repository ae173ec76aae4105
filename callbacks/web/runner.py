"""The one place where a page starts a turn."""

import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

from callbacks.engine.chat import Chat
from callbacks.engine.events import Event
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
    """The turn has not begun, and why. Like an engine event, it comes at least every 0.2 s."""

    reason: Text


@dataclass
class Runner:
    runtime: Runtime
    tools: Callable[[Conversation], Sequence[Tool]]

    def run(self, conversation: Conversation, job: Job) -> Generator[Event | Waiting, None, None]:
        """Add a turn to the conversation. Closing this is Stop.

        A `UserError` before the first engine event refuses the job and changes nothing.
        """
        if self.runtime.status.stage == "failed":
            self.runtime.retry()
        while (status := self.runtime.status).stage == "starting":
            yield Waiting(status.text)
            time.sleep(WAIT_SECONDS)
        model = self.runtime.model
        if model is None or status.stage == "failed":
            raise UserError(status.text.en, status.text.pt)
        tools = self.tools(conversation)
        yield from job.start(Chat(model, tools, conversation.options, conversation.turns))
