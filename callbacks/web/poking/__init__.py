"""Learning by poking at a turn, and taking the conversation away."""

from callbacks.web.chat_view import ChatView
from callbacks.web.export import Export
from callbacks.web.poking.listeners import Poking


def add_poking(view: ChatView) -> None:
    """Fit for visitors: a browser reaches only its own conversation, through the runner."""
    Poking(view)
    Export(view)
