"""A window over the page. It is no output of a turn, so it costs nothing while it is closed."""

import secrets
from pathlib import Path
from typing import Any

import gradio as gr
from markupsafe import Markup

from callbacks.engine.text import Language, Text
from callbacks.web.page import html
from callbacks.web.render.html import tag

CLOSE = Text("Close", "Fechar")

Value = dict[str, Any]


def new_dialog(name: str) -> gr.HTML:
    """Its value comes from `contents` or `download`. Closing it over a `.progress` fires `stop`.

    A click on `<button data-event="apply" data-value="3">` fires that event as in `page.html`,
    and `.text` is what the textarea of the button's `.field` holds.
    """
    script = Path(__file__).with_name("dialog.js").read_text(encoding="utf-8")
    return html(
        None, html_template="<span></span>", script=script, elem_id=name, elem_classes="holder"
    )


def contents(title: str, language: Language, stamp: str, *parts: Markup) -> Value:
    """A new `stamp` opens the dialog and outdates earlier ones; one seen before only updates it.

    A part that stays the same keeps its typed text, its open folds and its focus.
    """
    close = tag("button", "close", "×", aria_label=CLOSE.of(language))
    head = tag("header", "", tag("h2", "", title), close)
    return {"title": title, "parts": [head, *parts], "stamp": stamp}


def download(name: str, text: str) -> Value:
    """The browser makes the file by itself, so the server keeps and serves none."""
    return {"download": name, "text": text, "stamp": new_stamp()}


def new_stamp() -> str:
    """Tells the answer to one click from the answer to another."""
    return secrets.token_hex(4)


def sent(event: gr.EventData, name: str) -> str:
    """A text that came with an event. A client can send anything, or nothing."""
    value = event._data.get(name) if isinstance(event._data, dict) else None
    return value if isinstance(value, str) else ""
