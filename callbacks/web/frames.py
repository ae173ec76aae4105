"""What the chat view shows at one moment, and how often that is sent."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from markupsafe import Markup

from callbacks.engine.record import Turn
from callbacks.engine.text import Language, Text
from callbacks.web.conversations import Conversation
from callbacks.web.render.bubbles import exchange
from callbacks.web.render.html import tag
from callbacks.web.render.panels import PANELS

TURNS_SHOWN = 100
# Each frame takes processor time from the model. A closed tab is noticed at the next one.
FRAME_SECONDS = 0.2
WORKING = Text("The model is working…", "O modelo está trabalhando…")
AWAITING = Text("Waiting for your approval", "Aguardando sua aprovação")
SHOW_STEPS = Text("Show steps", "Ver etapas")
NOT_SHOWN = Text("Earlier turns not shown:", "Perguntas anteriores não exibidas:")


@dataclass(frozen=True)
class Progress:
    """Stands under a turn that has not ended."""

    text: Text = WORKING
    seconds: int = 0
    waiting: str | None = None
    """The question, while its turn has not begun."""

    def render(self, language: Language) -> Markup:
        clock = f" {self.seconds} s" if self.seconds > 1 else None
        return tag("span", "progress", self.text.of(language), clock)


def _controls(turn: Turn, index: int, progress: Progress, language: Language) -> Markup:
    if any(call.status == "awaiting" for call in turn.calls):
        return Progress(AWAITING).render(language)
    if turn.status == "running":
        return progress.render(language)
    return tag("button", "steps", SHOW_STEPS.of(language), data_event="select", data_value=index)


def frame(
    conversation: Conversation,
    language: Language,
    progress: Progress,
    actions: Callable[[int, Language], Markup],
) -> tuple[list[Markup], list[Markup]]:
    """The chat, with an item for each turn so that only changed ones travel, and the panels."""
    turns = list(conversation.turns)
    if progress.waiting is not None:
        turns.append(Turn(question=progress.waiting))
    selected = conversation.selected
    if selected is None or selected >= len(turns):
        selected = len(turns) - 1
    hidden = max(0, len(turns) - TURNS_SHOWN)
    log = [tag("div", "hint", f"{NOT_SHOWN.of(language)} {hidden}")] if hidden else []
    for index, turn in enumerate(turns[hidden:], hidden):
        controls = _controls(turn, index, progress, language)
        if index == selected:
            below = actions(index, language) if turn.status != "running" else None
            log.append(exchange(turn, language, controls, "selected", below))
        else:
            log.append(exchange(turn, language, controls))
    return log, [panel.render(turns[selected] if turns else None, language) for panel in PANELS]


class Throttle:
    """Browsers choke on a frame for each token. The first words still show at once."""

    def __init__(self) -> None:
        self._sent = -math.inf
        self._had_text = False

    def due(self, turn: Turn | None) -> bool:
        has_text = turn is not None and any(p.text or p.thinking for p in turn.passes)
        now = time.monotonic()
        if now - self._sent < FRAME_SECONDS and has_text == self._had_text:
            return False
        self._sent, self._had_text = now, has_text
        return True
