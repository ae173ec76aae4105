"""Each browser's conversation, kept on the server."""

import secrets
import threading
from dataclasses import dataclass, field, replace
from typing import Any

from callbacks.engine.chat import Chat
from callbacks.engine.options import Options
from callbacks.engine.record import Turn


@dataclass(eq=False)
class Conversation:
    options: Options
    turns: list[Turn] = field(default_factory=list)
    selected: int | None = None
    """The turn whose panels are on show. None follows the latest."""
    busy: threading.Lock = field(default_factory=threading.Lock)
    """Held while a turn waits or runs."""
    stop: threading.Event = field(default_factory=threading.Event)
    chat: Chat | None = None
    """Set while a turn runs."""
    switched_off: set[str] = field(default_factory=set)
    """The tools that a visitor has left out of their own conversation."""
    key: str = field(default_factory=secrets.token_hex)
    """Tells it from every other, where the browser's id would be a secret to keep."""

    @property
    def last(self) -> Turn | None:
        return next(reversed(self.turns), None)

    def configure(self, **changes: Any) -> None:
        """Change options, from the next turn on."""
        self.options = replace(self.options, **changes)

    def clear(self) -> None:
        self.stop.set()
        # A new list, because a turn that is still stopping writes to the old one.
        self.turns = []
        self.selected = None


class Conversations:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._by_browser: dict[str, Conversation] = {}
        self._lock = threading.RLock()

    def of(self, browser_id: str) -> Conversation:
        with self._lock:
            if browser_id not in self._by_browser:
                self._by_browser[browser_id] = Conversation(self._options)
            return self._by_browser[browser_id]

    def configure(self, **changes: Any) -> None:
        """Change options for every conversation, those to come included."""
        with self._lock:
            self._options = replace(self._options, **changes)
            for conversation in self._by_browser.values():
                conversation.configure(**changes)
