"""Keeps each browser's conversation in the store, and brings it back after a restart."""

import threading
from weakref import WeakKeyDictionary

import gradio as gr

from callbacks.engine.text import Text, UserError
from callbacks.saved.store import ChatStore, SavedChat
from callbacks.web import browser
from callbacks.web.conversations import Conversation
from callbacks.web.page import NOTICE, warn

STILL_SAVED = Text(
    "That conversation is kept under “Saved chats”, where you can open or delete it.",
    "Aquela conversa ficou em “Conversas salvas”, onde você pode abri-la ou apagá-la.",
)


class Keeper:
    """A store that fails is reported, and the chat goes on in memory."""

    def __init__(self, store: ChatStore) -> None:
        self.store = store
        self._chats: WeakKeyDictionary[Conversation, SavedChat] = WeakKeyDictionary()
        self._lock = threading.RLock()

    def id_of(self, conversation: Conversation) -> int | None:
        return self._chats[conversation].id

    def restore(self, conversation: Conversation, request: gr.Request) -> None:
        with self._lock:
            if conversation in self._chats:
                return
            self._chats[conversation] = SavedChat(conversation.turns)
            try:
                if chat := self.store.last_open(browser.id_of(request)):
                    self.show(conversation, chat)
            except UserError as error:
                warn(request, error.text)

    def keep(self, conversation: Conversation, request: gr.Request) -> None:
        with self._lock:
            chat = self._chats[conversation]
            if chat.turns is not conversation.turns:
                self._chats[conversation] = SavedChat(conversation.turns)
                if chat.id is not None:
                    language = browser.language_of(request)
                    gr.Info(STILL_SAVED.of(language), title=NOTICE.of(language), duration=5)
            try:
                self.store.save(self._chats[conversation], browser.id_of(request))
            except UserError as error:
                warn(request, error.text)

    def show(self, conversation: Conversation, chat: SavedChat) -> None:
        with self._lock:
            conversation.clear()
            conversation.turns = chat.turns
            self._chats[conversation] = chat

    def delete(self, chat_id: int) -> None:
        """Also from each browser that has it open, whose next turn would save it again."""
        with self._lock:
            self.store.delete(chat_id)
            for conversation, chat in list(self._chats.items()):
                if chat.id == chat_id:
                    self.show(conversation, SavedChat([]))
