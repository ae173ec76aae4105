"""The Export button and its dialog."""

import re
from collections.abc import Sequence

import gradio as gr
from markupsafe import Markup

from callbacks.engine.record import Turn
from callbacks.engine.text import Language, Text, fold
from callbacks.saved.document import to_json
from callbacks.web import browser, dialog
from callbacks.web.chat_view import ChatView
from callbacks.web.export.markdown import to_markdown
from callbacks.web.export.webpage import to_html
from callbacks.web.page import LISTENER
from callbacks.web.render.html import tag

EXPORT = Text("Export", "Exportar")
TITLE = Text("Export this conversation", "Exportar esta conversa")
EMPTY = Text(
    "There is no finished answer yet. Ask something, or wait for the answer.",
    "Ainda não há resposta pronta. Pergunte algo, ou espere a resposta.",
)
CONTENTS = Text(
    "The file holds the tools' results too. Look it over before you pass it on.",
    "O arquivo também traz os resultados das ferramentas. Confira antes de repassar.",
)
FORMATS = {
    "html": (
        Text("Web page", "Página web"),
        Text(
            "To show to others. It has every step, and opens in any browser, even offline.",
            "Para mostrar a alguém. Traz todas as etapas e abre no navegador, até sem internet.",
        ),
    ),
    "md": (
        Text("Markdown", "Markdown"),
        Text("Plain text, for notes and documents.", "Texto simples, para notas e documentos."),
    ),
    "json": (
        Text("JSON", "JSON"),
        Text(
            "To open again under “Saved chats” in your own Callback Chat, and go on.",
            "Para abrir de novo em “Conversas salvas”, no seu Callback Chat, e continuar.",
        ),
    ),
}


class Export:
    def __init__(self, view: ChatView) -> None:
        self._view = view
        with view.toolbar:
            button = gr.Button(elem_id="export", elem_classes="quiet")
        window = dialog.new_dialog("exporting")
        view.page.label(button, value=EXPORT).click(self._offer, None, window, **LISTENER)
        window.apply(self._download, None, window, **LISTENER)

    def _turns(self, request: gr.Request) -> list[Turn]:
        return [turn for turn in self._view.conversation(request).turns if turn.status != "running"]

    def _offer(self, request: gr.Request) -> dialog.Value:
        language = browser.language_of(request)
        has_turns = bool(self._turns(request))
        choices = [_choice(suffix, language) for suffix in FORMATS if has_turns]
        hint = tag("div", "hint", (CONTENTS if has_turns else EMPTY).of(language))
        body = tag("div", "stack", *choices, hint)
        return dialog.contents(TITLE.of(language), language, dialog.new_stamp(), body)

    def _download(self, click: gr.EventData, request: gr.Request) -> dialog.Value:
        turns, language = self._turns(request), browser.language_of(request)
        match suffix := dialog.sent(click, "value"):
            case "html" if turns:
                text = to_html(turns, self._view.context_tokens, language)
            case "md" if turns:
                text = to_markdown(turns, language)
            case "json" if turns:
                text = to_json(turns)
            case _:
                return self._offer(request)
        return dialog.download(f"{_stem(turns)}.{suffix}", text)


def _choice(suffix: str, language: Language) -> Markup:
    name, use = (text.of(language) for text in FORMATS[suffix])
    title = tag("span", "", tag("b", "", name), " ", tag("span", "time", f".{suffix}"))
    hint = tag("span", "hint", use)
    return tag("button", "choice", title, hint, data_event="apply", data_value=suffix)


def _stem(turns: Sequence[Turn]) -> str:
    words = re.findall(r"[a-z0-9]+", fold(turns[0].question[:50]))
    return "-".join(["chat", *words])
