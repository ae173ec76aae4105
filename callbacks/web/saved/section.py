"""The tab that lists saved conversations, and opens exported ones."""

import base64
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import gradio as gr
from babel.dates import format_date, format_time
from markupsafe import Markup

from callbacks.engine.text import Language, Text, UserError
from callbacks.saved.document import MOST_BYTES, from_json
from callbacks.saved.store import Listing, SavedChat
from callbacks.web import browser
from callbacks.web.chat_view import ChatView, Frame
from callbacks.web.dialog import sent
from callbacks.web.page import LISTENER, html, warn
from callbacks.web.render.html import join, tag
from callbacks.web.saved.keeper import Keeper

PAGE_SIZE = 50
TITLE = Text("Saved chats", "Conversas salvas")
ABOUT = Text(
    "Your conversations are saved on this computer as you go. Click one to open it.",
    "Suas conversas são salvas neste computador automaticamente. Clique em uma para abrir.",
)
NONE_YET = Text(
    "Nothing yet. Your conversations are saved here, on this computer, as you go.",
    "Nada ainda. Suas conversas são salvas aqui, neste computador, automaticamente.",
)
OPEN_FILE = Text("Open an exported file…", "Abrir um arquivo exportado…")
DELETE = Text("Delete", "Apagar")
CONFIRM = Text("Delete this conversation for good?", "Apagar esta conversa para sempre?")
IS_OPEN = Text("open now", "aberta agora")
QUESTION = Text("question", "pergunta")
MORE = Text("Show older ones", "Mostrar as mais antigas")


class SavedChats:
    def __init__(self, view: ChatView, keeper: Keeper) -> None:
        self._view, self._keeper = view, keeper
        script = Path(__file__).with_name("section.js").read_text(encoding="utf-8")
        with view.page.section("saved", TITLE) as section:
            listed = html(script=script, elem_id="saved-list")
        section.select(self._list, None, listed, **LISTENER)
        view.page.on_show(self._list, [listed])
        listed.expand(self._list_more, None, listed, **LISTENER)
        deleted = listed.delete(self._delete, None, view.outputs, **LISTENER)
        deleted.then(self._list, None, listed, **LISTENER)
        # In the browser: the tabs, once an output, would slow every later frame.
        to_chat = "(done) => done && document.querySelector('#sections [data-tab-id=chat]').click()"
        self._done = gr.Checkbox(visible=False)
        for listen, run in ((listed.select, self._open), (listed.upload, self._open_file)):
            opened = listen(run, None, [*view.outputs, self._done], **LISTENER)
            opened.then(None, self._done, js=to_chat)

    def _list(self, request: gr.Request) -> Markup:
        return self._render(request, PAGE_SIZE)

    def _list_more(self, click: gr.EventData, request: gr.Request) -> Markup:
        return self._render(request, _number(click) + PAGE_SIZE)

    def _render(self, request: gr.Request, most: int) -> Markup:
        language = browser.language_of(request)
        current = self._keeper.id_of(self._view.conversation(request))
        try:
            listings = self._keeper.store.listings()
            about = tag("div", "hint", (ABOUT if listings else NONE_YET).of(language))
        except UserError as error:
            listings, about = [], tag("div", "remark is-failed", error.text.of(language))
        pick = tag("button", "plain pick", OPEN_FILE.of(language), data_most=MOST_BYTES)
        more = tag("button", "plain", MORE.of(language), data_event="expand", data_value=most)
        return tag(
            "div",
            "stack",
            tag("div", "beside", about, pick),
            *(_row(listing, listing.id == current, language) for listing in listings[:most]),
            more if len(listings) > most else None,
        )

    def _open(self, click: gr.EventData, request: gr.Request) -> Frame:
        return self._show(request, lambda: self._keeper.store.open(_number(click)))

    def _open_file(self, file: gr.EventData, request: gr.Request) -> Frame:
        def read() -> SavedChat:
            return SavedChat(from_json(base64.b64decode(sent(file, "value"))))

        return self._show(request, read)

    def _show(self, request: gr.Request, load: Callable[[], SavedChat]) -> Frame:
        try:
            with self._view.changing(request) as conversation:
                self._keeper.show(conversation, load())
        except UserError as error:
            warn(request, error.text)
            return {self._done: False}
        return self._view.frame(conversation, browser.language_of(request)) | {self._done: True}

    def _delete(self, click: gr.EventData, request: gr.Request) -> Frame:
        try:
            self._keeper.delete(_number(click))
        except UserError as error:
            warn(request, error.text)
        return self._view.frame(self._view.conversation(request), browser.language_of(request))


def _number(click: gr.EventData) -> int:
    text = sent(click, "value")[:18]
    return int(text) if text.isdecimal() else 0


def _row(listing: Listing, is_open: bool, language: Language) -> Markup:
    changed = datetime.fromtimestamp(listing.changed)
    facts = [
        format_date(changed, locale=language),
        format_time(changed, "short", locale=language),
        f"{listing.turns} {QUESTION.of(language)}{'s' * (listing.turns != 1)}",
        *([IS_OPEN.of(language)] if is_open else []),
    ]
    label = join(tag("b", "", listing.title), tag("span", "hint", " · ".join(facts)))
    return tag(
        "div",
        "saved is-open" if is_open else "saved",
        tag("button", "choice", label, data_event="select", data_value=listing.id),
        tag(
            "button",
            "plain",
            DELETE.of(language),
            data_delete=listing.id,
            data_confirm=f"{CONFIRM.of(language)}\n\n{listing.title}",
        ),
    )
