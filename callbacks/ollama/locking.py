"""Keeps two copies of the app from setting up the same thing at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from callbacks.engine.text import Text
from callbacks.ollama.progress import Report

WAITING = Text(
    "Waiting for another Callback Chat to finish setting up…",
    "Aguardando outro Callback Chat terminar a preparação…",
)


@contextmanager
def alone(lock_file: Path, report: Report) -> Iterator[None]:
    import filelock  # Slow to import, and not needed when Ollama and the model are there.

    lock = filelock.FileLock(lock_file)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.5)
        except filelock.Timeout:
            report(WAITING)
    try:
        yield
    finally:
        lock.release()
