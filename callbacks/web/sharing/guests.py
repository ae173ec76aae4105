"""Visitors' conversations: in memory only, few enough, and not for ever."""

import time

from callbacks.engine.options import Options
from callbacks.web.conversations import Conversation, Conversations
from callbacks.web.sharing.terms import Limits

PRESENT_SECONDS = 600


class Guests(Conversations):
    def __init__(self, options: Options, limits: Limits) -> None:
        super().__init__(options)
        self._limits = limits
        self._seen: dict[str, float] = {}
        """When each visitor last asked for anything, the longest silent first."""

    def of(self, browser_id: str) -> Conversation:
        with self._lock:
            if self.admit(browser_id):
                return super().of(browser_id)
        # Only for one who lost an empty conversation in the instant after the gate let them in.
        return Conversation(self._options)

    def admit(self, browser_id: str) -> bool:
        """When memory is full, only an empty conversation gives way to a newcomer."""
        with self._lock:
            if not self.has_room_for(browser_id):
                return False
            if browser_id not in self._seen and len(self._seen) >= self._limits.conversations:
                self._forget(next(filter(self._is_empty, self._seen)))
            self._seen.pop(browser_id, None)
            self._seen[browser_id] = time.monotonic()
            return True

    def has_room_for(self, browser_id: str) -> bool:
        with self._lock:
            return (
                browser_id in self._seen
                or len(self._seen) < self._limits.conversations
                or any(map(self._is_empty, self._seen))
            )

    def present(self) -> int:
        with self._lock:
            return sum(time.monotonic() - seen < PRESENT_SECONDS for seen in self._seen.values())

    def expire(self) -> None:
        with self._lock:
            for browser_id, seen in list(self._seen.items()):
                if time.monotonic() - seen < self._limits.idle_seconds:
                    return
                if not super().of(browser_id).busy.locked():
                    self._forget(browser_id)

    def dismiss(self) -> None:
        with self._lock:
            for browser_id in list(self._seen):
                self._forget(browser_id)

    def _is_empty(self, browser_id: str) -> bool:
        conversation = self._by_browser.get(browser_id)
        return conversation is None or not (conversation.turns or conversation.busy.locked())

    def _forget(self, browser_id: str) -> None:
        del self._seen[browser_id]
        if conversation := self._by_browser.pop(browser_id, None):
            conversation.clear()
