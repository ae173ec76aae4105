"""Buttons and forms in plain HTML, for lists whose length Gradio's components cannot follow."""

import json
import secrets
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gradio as gr
from markupsafe import Markup

from callbacks.engine.text import Language, Text
from callbacks.web import browser
from callbacks.web.page import LISTENER, html
from callbacks.web.render.html import Child, tag

# Quick clicks on several switches must all arrive.
EVERY_CLICK: dict[str, Any] = LISTENER | {"trigger_mode": "multiple"}
CANCEL = Text("Cancel", "Cancelar")


@dataclass(frozen=True)
class Action:
    """What a button asks for, with the fields of its form. A missing field is empty."""

    name: str
    fields: defaultdict[str, str]
    language: Language
    request: gr.Request

    @classmethod
    def of(cls, event: gr.EventData, request: gr.Request) -> "Action":
        given = event.fields if isinstance(event.fields, dict) else {}
        fields = defaultdict(str, {key: str(value) for key, value in given.items()})
        return cls(str(event.action), fields, browser.language_of(request), request)


def with_controls(block: gr.HTML) -> gr.HTML:
    """Have the controls inside it fire its `submit` event, which carries an `Action`."""
    script = Path(__file__).with_name("controls.js").read_text(encoding="utf-8")
    block.js_on_load = f"{block.js_on_load}\n{script}"
    return block


def place(elem_id: str) -> gr.HTML:
    return with_controls(html(elem_id=elem_id, elem_classes="workshop"))


def _does(action: str, fields: dict[str, str]) -> dict[str, str]:
    return {"data_action": action, "data_fields": json.dumps(fields)}


def button(label: Child, action: str, classes: str = "", **fields: str) -> Markup:
    """In a form, Enter presses the one whose class is `primary`."""
    kind = "submit" if classes == "primary" else "button"
    return tag("button", f"press {classes}", label, type=kind, **_does(action, fields))


def switch(label: Child, on: bool, action: str, **fields: str) -> Markup:
    """Its action's field `on` is empty when it asks to be switched off."""
    does = _does(action, fields | {"on": "" if on else "yes"})
    state = json.dumps(on)
    return tag("button", "toggle", label, type="button", role="switch", aria_checked=state, **does)


def row(*children: Child) -> Markup:
    return tag("div", "line", *children)


def form(*children: Child) -> Markup:
    # The browser marks a sent form as busy until its HTML changes, so each answer must differ.
    return tag("form", "", *children, data_answer=secrets.token_hex(4), autocomplete="off")


def bench(view: str, title: str, *children: Child) -> Markup:
    """What stands beside the shelf. When `view` changes, it takes the focus."""
    return tag("section", "bench", tag("h2", "", title), *children, data_view=view, tabindex="-1")


def field(label: str, control: Markup, hint: str = "") -> Markup:
    named = tag("label", "", tag("b", "", label), control)
    return tag("div", "field", named, tag("div", "hint", hint) if hint else None)


def text_box(key: str, value: str, example: str = "", lines: int = 1) -> Markup:
    if lines > 1:
        return tag("textarea", "", value, data_field=key, placeholder=example, rows=lines)
    return tag("input", "", type="text", data_field=key, value=value, placeholder=example)


def hidden(key: str, value: str) -> Markup:
    return tag("input", "", type="hidden", data_field=key, value=value)


def choice(key: str, options: Sequence[tuple[str, str]], chosen: str, action: str = "") -> Markup:
    """Options are pairs of value and label. With `action`, choosing sends the form."""
    listed = (
        Markup('<option value="{}"{}>{}</option>').format(
            value, " selected" * (value == chosen), label
        )
        for value, label in options
    )
    return tag("select", "", *listed, data_field=key, data_action=action)


def problem(text: Text | None, language: Language) -> Markup | None:
    return tag("div", "remark is-failed", text.of(language), role="alert") if text else None
