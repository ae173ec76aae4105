"""What a running turn tells its consumer. The `Turn` is up to date at every event."""

from dataclasses import dataclass

from callbacks.engine.record import Call, Turn


@dataclass(frozen=True)
class Working:
    """Comes at least every 0.2 s, with or without new text."""


@dataclass(frozen=True)
class CallStarted:
    call: Call


@dataclass(frozen=True)
class ApprovalNeeded:
    """The call waits until `Chat.decide` is called."""

    call: Call


@dataclass(frozen=True)
class CallFinished:
    call: Call


@dataclass(frozen=True)
class Finished:
    """The last event, after a failure too."""

    turn: Turn


Event = Working | CallStarted | ApprovalNeeded | CallFinished | Finished
