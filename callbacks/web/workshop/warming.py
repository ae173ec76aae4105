"""Has the model read new tools and finished turns before a question has to wait for that."""

import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from callbacks.engine.chat import Chat
from callbacks.engine.events import Event
from callbacks.engine.model import Model, PromptTooLongError
from callbacks.engine.notation import definition
from callbacks.engine.options import Options
from callbacks.engine.text import UserError
from callbacks.engine.tool import Tool
from callbacks.ollama.runtime import CLOSED, Runtime
from callbacks.web.conversations import Conversation
from callbacks.web.runner import Job, Runner, Waiting

LOOK_SECONDS = 1


class Warmer:
    """It watches the tools, because a server's come and go with no click."""

    def __init__(
        self, runtime: Runtime, tools: Callable[[], Sequence[Tool]], options: Options
    ) -> None:
        self._runtime, self._tools, self._options = runtime, tools, options
        self._warmed: list[str] = []

    def start(self) -> None:
        """Start the runtime too, which warms each model that it loads."""
        self._runtime.start(warm=self._warm)
        threading.Thread(target=self._watch, name="warmer", daemon=True).start()

    def _warm(self, model: Model) -> None:
        tools = self._tools()
        self._warmed = list(map(definition, tools))
        Chat(model, tools, self._options).warm()

    def _watch(self) -> None:
        seen: list[str] = []
        while (status := self._runtime.status) is not CLOSED:
            with suppress(UserError, PromptTooLongError):  # The next turn will tell the user.
                before, seen = seen, list(map(definition, self._tools()))
                # A run of clicks is left to end first.
                is_due = before == seen != self._warmed and status.stage == "ready"
                if is_due and (model := self._runtime.model):
                    self._warm(model)
            time.sleep(LOOK_SECONDS)


@dataclass
class ReadingAheadRunner(Runner):
    """Uses the time in which the owner reads an answer, unless visitors may want the model."""

    is_shared: Callable[[], bool]
    _latest: Job | None = field(default=None, init=False)

    def run(self, conversation: Conversation, job: Job) -> Generator[Event | Waiting, None, None]:
        self._latest = job
        yield from super().run(conversation, job)
        if not self.is_shared():
            threading.Thread(target=self._read_ahead, args=[conversation, job], daemon=True).start()

    def _read_ahead(self, conversation: Conversation, job: Job) -> None:
        with suppress(UserError, PromptTooLongError):  # The next turn will tell the user.
            self.chat_of(conversation).warm(lambda: self._latest is not job)
