"""The card that shows the owner a call before it runs."""

import hashlib
import json

import gradio as gr
from markupsafe import Markup

from callbacks.engine import notation
from callbacks.engine.record import Call
from callbacks.engine.text import Language, Text
from callbacks.tools.shelf import Shelf
from callbacks.web.chat_view import ChatView
from callbacks.web.conversations import Conversation
from callbacks.web.render.html import tag
from callbacks.web.workshop.controls import EVERY_CLICK, Action, button, row, with_controls

QUESTION = Text("Allow {} to run?", "Permitir que {} seja executada?")
MAY_CHANGE = Text(
    "It may change something. Nothing happens until you allow it.",
    "Ela pode alterar algo. Nada acontece até você permitir.",
)
SENDS_OUT = Text(
    "This conversation has read private data, and this call would send the text below off "
    "this computer.",
    "Esta conversa leu dados privados, e esta chamada enviaria o texto abaixo para fora deste "
    "computador.",
)
ALLOW = Text("Allow", "Permitir")
DENY = Text("Deny", "Negar")
_DIFF_LINES = {"+": "added", "-": "removed", "@": "hint"}


def fingerprint(call: Call) -> str:
    """Ties a click to the call that was on show, which in a forgotten tab may be an old one."""
    shown = json.dumps([call.number, call.name, call.arguments, call.preview], default=str)
    return hashlib.sha256(shown.encode()).hexdigest()


def _visible(line: str) -> str:
    """Control and direction characters could make a command look like another."""
    return "".join(c if c.isprintable() or c == "\t" else ascii(c)[1:-1] for c in line)


def _preview(text: str) -> Markup:
    is_diff = text.startswith("--- ")
    lines = []
    for number, line in enumerate(text.split("\n")):
        kind = "hint" if number < 2 else _DIFF_LINES.get(line[:1], "")
        lines.append(tag("div", kind if is_diff else "", _visible(line) or " "))
    return tag("pre", "preview", *lines, tabindex="0")


def approval_card(call: Call, language: Language, reason: Text = MAY_CHANGE) -> Markup:
    question, shown = QUESTION.of(language).format(call.name), fingerprint(call)
    return tag(
        "div",
        "approval",
        tag("h3", "", question),
        tag("div", "hint", reason.of(language)),
        tag("pre", "exact", notation.call(call.name, call.arguments), tabindex="0"),
        _preview(call.preview) if call.preview else None,
        row(
            button(ALLOW.of(language), "allow", "primary", call=shown),
            button(DENY.of(language), "deny", call=shown),
        ),
        role="alertdialog",
        aria_label=question,
    )


def _waiting(conversation: Conversation) -> Call | None:
    calls = conversation.last.calls if conversation.last else []
    return next((call for call in calls if call.status == "awaiting"), None)


def ask_for_approval(view: ChatView, shelf: Shelf) -> None:
    """Show the chat's waiting calls, one at a time, above the message box."""

    def render(conversation: Conversation, language: Language) -> Markup:
        if not (call := _waiting(conversation)):
            return Markup()
        harmless = any(tool.name == call.name and not tool.needs_approval for tool in shelf.all())
        return approval_card(call, language, SENDS_OUT if harmless else MAY_CHANGE)

    def decide(event: gr.EventData, request: gr.Request) -> None:
        action, conversation = Action.of(event, request), view.conversation(request)
        chat, call = conversation.chat, _waiting(conversation)
        if chat and call and action.fields["call"] == fingerprint(call):
            chat.decide(call.number, action.name == "allow")

    view.render_card = render
    with_controls(view.card).submit(decide, **EVERY_CLICK)
