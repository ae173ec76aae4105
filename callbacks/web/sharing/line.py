"""The order in which visitors get the model."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from callbacks.engine.text import UserError

Ticket = threading.Event


class Line:
    """First come, first served. Nobody's turn begins while the owner is using the model."""

    def __init__(self, at_once: int, length: int, owner_is_busy: Callable[[], bool]) -> None:
        self._at_once = at_once
        self._length = length
        self._owner_is_busy = owner_is_busy
        self._waiting: list[Ticket] = []
        self._running: set[Ticket] = set()
        # Reentrant, because the garbage collector may close an abandoned turn at any point.
        self._lock = threading.RLock()

    def __len__(self) -> int:
        return len(self._waiting)

    @contextmanager
    def ticket(self) -> Iterator[Ticket]:
        """A place, given up on leaving. The ticket is set when its turn may begin."""
        ticket = Ticket()
        with self._lock:
            if len(self._waiting) >= self._length:
                raise UserError(
                    "The line for the model is full. Wait a minute, then send your question again.",
                    "A fila do modelo está cheia. Espere um minuto e envie a pergunta de novo.",
                )
            self._waiting.append(ticket)
        try:
            yield ticket
        finally:
            with self._lock:
                self._running.discard(ticket)
                if ticket in self._waiting:
                    self._waiting.remove(ticket)
                self._advance()

    def place(self, ticket: Ticket) -> int:
        """1 for the next in line, and 0 once the turn may begin."""
        with self._lock:
            self._advance()
            return 0 if ticket.is_set() else self._waiting.index(ticket) + 1

    def _advance(self) -> None:
        while self._waiting and len(self._running) < self._at_once and not self._owner_is_busy():
            ticket = self._waiting.pop(0)
            self._running.add(ticket)
            ticket.set()
