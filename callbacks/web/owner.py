"""The owner's app, on loopback."""

import threading
import webbrowser
from dataclasses import replace

from callbacks.engine.options import Options
from callbacks.ollama import Runtime
from callbacks.preferences import Preferences
from callbacks.tools.shelf import Shelf
from callbacks.web.chat_view import ChatView
from callbacks.web.conversations import Conversations
from callbacks.web.page import LISTENER, Page, new_page
from callbacks.web.poking import add_poking
from callbacks.web.saved import add_saved_chats
from callbacks.web.server import launch
from callbacks.web.settings import Settings
from callbacks.web.sharing import ShareSection, Sharing, Terms
from callbacks.web.status import StatusBar
from callbacks.web.workshop.approval import ask_for_approval
from callbacks.web.workshop.models import ModelSettings
from callbacks.web.workshop.section import ToolsSection
from callbacks.web.workshop.warming import ReadingAheadRunner, Warmer


def owner_page(
    runtime: Runtime, shelf: Shelf, options: Options, sharing: Sharing | None = None
) -> Page:
    saved = Preferences.load()
    think = options.think or saved.think
    conversations = Conversations(
        replace(options, can_approve=True, temperature=saved.temperature, think=think)
    )

    def remember_city(city: str | None) -> None:
        conversations.configure(home_city=city)
        Preferences.remember(home_city=city)

    links = sharing or Sharing(runtime, shelf.enabled)
    runner = ReadingAheadRunner(runtime, lambda _: shelf.enabled(), links.is_open)
    with new_page() as page:
        status = StatusBar(page, runtime)
        view = ChatView(page, conversations, runner)
        view.turn_ended(status.show, None, status.outputs, **LISTENER)
        ask_for_approval(view, shelf)
        add_poking(view)
        ToolsSection(view, shelf)
        add_saved_chats(view)
        ModelSettings(Settings(view, remember_city), status)
        ShareSection(view, links)
    return page


def serve(
    runtime: Runtime,
    shelf: Shelf,
    options: Options,
    *,
    port: int | None,
    open_browser: bool,
    sharing: Sharing,
    share: Terms | None,
) -> None:
    """Serve the page until the process is interrupted."""
    Warmer(runtime, shelf.enabled, options).start()
    page = owner_page(runtime, shelf, options, sharing)
    address = launch(page, port)
    print(f"Callback Chat: {address}", flush=True)
    if share:
        sharing.start(share, options)
    if open_browser:
        # A text-mode browser would hold this call until it quits.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    page.blocks.block_thread()
