"""The owner's saved conversations."""

from callbacks.saved.store import ChatStore
from callbacks.web.chat_view import ChatView
from callbacks.web.saved.keeper import Keeper
from callbacks.web.saved.section import SavedChats


def add_saved_chats(view: ChatView) -> None:
    """For the owner alone: every browser of this app gets every conversation."""
    keeper = Keeper(ChatStore())
    view.restore, view.keep = keeper.restore, keeper.keep
    SavedChats(view, keeper)
