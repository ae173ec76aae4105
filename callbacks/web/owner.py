"""The owner's app, on loopback."""

import threading
import webbrowser

from callbacks.engine.chat import Chat
from callbacks.engine.options import Options
from callbacks.ollama import Runtime
from callbacks.preferences import Preferences
from callbacks.tools.shelf import Shelf
from callbacks.web.chat_view import ChatView
from callbacks.web.conversations import Conversations
from callbacks.web.page import LISTENER, Page, new_page
from callbacks.web.runner import Runner
from callbacks.web.server import launch
from callbacks.web.settings import Settings
from callbacks.web.status import StatusBar


def owner_page(runtime: Runtime, shelf: Shelf, options: Options) -> Page:
    conversations = Conversations(options)

    def remember_city(city: str | None) -> None:
        conversations.configure(home_city=city)
        with Preferences.editing() as preferences:
            preferences.home_city = city

    with new_page() as page:
        status = StatusBar(page, runtime)
        view = ChatView(page, conversations, Runner(runtime, lambda _: shelf.enabled()))
        view.turn_ended(status.show, None, status.outputs, **LISTENER)
        Settings(view, remember_city)
    return page


def serve(
    runtime: Runtime,
    shelf: Shelf,
    options: Options,
    *,
    port: int | None,
    open_browser: bool,
) -> None:
    """Serve the page until the process is interrupted."""
    runtime.start(warm=lambda model: Chat(model, shelf.enabled(), options).warm())
    page = owner_page(runtime, shelf, options)
    address = launch(page, port)
    print(f"Callback Chat: {address}", flush=True)
    if open_browser:
        # A text-mode browser would hold this call until it quits.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    page.blocks.block_thread()
