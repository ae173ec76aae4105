"""How far the set-up is."""

from dataclasses import dataclass
from typing import Literal, Protocol

from callbacks.engine.text import Text


@dataclass(frozen=True)
class Status:
    stage: Literal["starting", "ready", "failed"]
    text: Text
    done_bytes: int = 0
    total_bytes: int = 0
    """Zero unless bytes are being moved."""
    notice: Text | None = None
    """Why the model in use is not the one that was wanted."""


class Report(Protocol):
    def __call__(self, text: Text, done_bytes: int = 0, total_bytes: int = 0) -> None:
        """Tell of progress. Raises when the work is no longer wanted, which ends it."""


def downloading(name: str) -> Text:
    return Text(f"Downloading {name}…", f"Baixando {name}…")
