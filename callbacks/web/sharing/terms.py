"""What the owner chooses for a link, and what every link enforces."""

from dataclasses import dataclass, field

from callbacks.engine.text import UserError

USUAL_MINUTES = 120
MOST_MINUTES = 7 * 24 * 60  # Gradio ends its tunnels after a week.


@dataclass(frozen=True)
class Terms:
    wifi: bool = False
    minutes: float = USUAL_MINUTES
    password: str = field(default="", repr=False)


@dataclass(frozen=True)
class Limits:
    request_bytes: int = 64 * 1024
    message_characters: int = 2000
    requests_waiting: int = 2000
    visitor_requests_per_minute: int = 240
    visitor_turns_per_minute: int = 10
    link_turns_per_minute: int = 240
    visitor_guesses_per_minute: int = 5
    link_guesses_per_minute: int = 60
    turns_at_once: int = 1
    line: int = 100
    tokens_per_pass: int = 512
    rounds: int = 4
    turn_seconds: float = 180
    turns_per_conversation: int = 50
    conversations: int = 500
    idle_seconds: float = 3600


def seconds_in(minutes: float | None) -> float:
    if minutes is None or not 0 < minutes <= MOST_MINUTES:
        raise UserError(
            f"Give the link from 1 to {MOST_MINUTES} minutes, which is a week.",
            f"Dê ao link de 1 a {MOST_MINUTES} minutos, o que equivale a uma semana.",
        )
    return minutes * 60
