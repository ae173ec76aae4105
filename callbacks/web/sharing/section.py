"""The owner's Share tab."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import gradio as gr
import segno
from markupsafe import Markup

from callbacks.engine.text import Language, Text, UserError
from callbacks.web import browser
from callbacks.web.chat_view import ChatView
from callbacks.web.page import LISTENER, html, warn
from callbacks.web.render.html import join, tag
from callbacks.web.sharing.link import Link, Sharing
from callbacks.web.sharing.offer import NEVER_SHARED
from callbacks.web.sharing.terms import USUAL_MINUTES, Terms

SHARE = Text("Share", "Compartilhar")
NOT_SHARED = Text("Nothing is shared", "Nada está compartilhado")
WHAT_VISITORS_GET = Text(
    "Visitors get a chat of their own on this computer's model, with the built-in tools. "
    "They see none of your chats, files or settings.",
    "Cada visitante tem sua própria conversa com o modelo deste computador, com as ferramentas "
    "incluídas. Ninguém vê suas conversas, arquivos ou ajustes.",
)
OPENING = Text("Opening the link…", "Abrindo o link…")
PUBLIC = Text("Open a public link", "Abrir um link público")
WIFI = Text("Share on this Wi-Fi", "Compartilhar neste Wi-Fi")
END = Text("End the link", "Encerrar o link")
FOR_ANYONE = Text("Open to anyone who has the link", "Aberto a quem tiver o link")
FOR_NETWORK = Text("Open to anyone on this network", "Aberto a quem estiver nesta rede")
WITH_PASSWORD = Text("Visitors need the password", "Os visitantes precisam da senha")
QR_CODE = Text("QR code of the link", "Código QR do link")
TIME_LEFT = Text("Time left", "Tempo restante")
VISITORS = Text("Visitors", "Visitantes")
IN_LINE = Text("In line", "Na fila")
MINUTES = Text("Minutes until the link ends", "Minutos até o link acabar")
PASSWORD = Text("Password (optional)", "Senha (opcional)")
SET = Text("Set", "Aplicar")
OWN_TOOLS = Text(
    "Your tools that visitors may use", "Suas ferramentas que os visitantes podem usar"
)
OWN_TOOLS_INFO = Text(
    f"A ticked tool gives its data to anyone who asks. {NEVER_SHARED.en}",
    f"Uma ferramenta marcada entrega seus dados a quem perguntar. {NEVER_SHARED.pt}",
)
NO_OWN_TOOLS = Text("You have none that can be shared.", "Você não tem nenhuma para compartilhar.")
_POLL_SECONDS = 2


@lru_cache(maxsize=1)
def _qr_code(address: str) -> str:
    return segno.make_qr(address).svg_data_uri(light="#fff", omitsize=True)


def _figure(name: str, title: Text, value: object, language: Language) -> Markup:
    return tag("div", name, tag("b", "", str(value)), tag("span", "", title.of(language)))


def _open_link(link: Link, language: Language) -> Markup:
    hours, minutes = divmod(math.ceil(link.seconds_left / 60), 60)
    left = f"{hours} h {minutes:02} min" if hours else f"{minutes} min"
    who = WITH_PASSWORD if link.door.is_locked else FOR_NETWORK if link.is_wifi else FOR_ANYONE
    return join(
        Markup('<img src="{}" alt="{}">').format(_qr_code(link.address), QR_CODE.of(language)),
        tag(
            "div",
            "link-facts",
            tag("a", "", link.address, href=link.address, target="_blank", rel="noreferrer"),
            tag("div", "hint", who.of(language)),
            tag(
                "div",
                "link-figures",
                _figure("time-left", TIME_LEFT, left, language),
                _figure("visitors", VISITORS, link.guests.present(), language),
                _figure("in-line", IN_LINE, len(link.runner.line), language),
            ),
        ),
    )


def _card(link: Link | None, language: Language) -> Markup:
    if link and link.stage == "open":
        return tag("div", "link is-open", _open_link(link, language))
    if link and link.stage == "opening":
        return tag("div", "link is-opening", tag("span", "progress", OPENING.of(language)))
    facts = tag(
        "div",
        "link-facts",
        tag("h2", "", NOT_SHARED.of(language)),
        tag("div", "link-reason", link.reason.of(language), role="status") if link else None,
        tag("div", "hint", WHAT_VISITORS_GET.of(language)),
    )
    return tag("div", "link is-closed", facts)


class ShareSection:
    def __init__(self, view: ChatView, sharing: Sharing) -> None:
        self._view = view
        self._sharing = sharing
        sharing.owner_is_busy = view.runner.is_using_model
        page, label = view.page, view.page.label
        with page.section("share", SHARE) as section:
            card = html(elem_id="share-card")
            timer = gr.Timer(_POLL_SECONDS, active=False)
            with gr.Row(elem_id="share-actions"):
                public = label(gr.Button(variant="primary", elem_id="share-public"), value=PUBLIC)
                wifi = label(gr.Button(elem_id="share-wifi"), value=WIFI)
                end = label(gr.Button(variant="stop", elem_id="share-end"), value=END)
            with gr.Row(elem_classes="setting"):
                minutes = label(gr.Number(USUAL_MINUTES, elem_id="share-minutes"), label=MINUTES)
                set_minutes = label(gr.Button(scale=0, elem_classes="while-shared"), value=SET)
            with gr.Row(elem_classes="setting"):
                box = gr.Textbox(type="password", max_length=200, elem_id="share-password")
                password = label(box, label=PASSWORD)
                set_password = label(gr.Button(scale=0, elem_classes="while-shared"), value=SET)
            ticks = html(elem_id="share-tools")

        shown = [card, timer]
        page.on_show(self._show, shown)
        gr.on([timer.tick, section.select], self._show, None, shown, **LISTENER)
        page.on_show(self._ticks, [ticks])
        section.select(self._ticks, None, ticks, **LISTENER)
        ticks.select(self._tick, None, ticks, **LISTENER)
        public.click(self._starter(wifi=False), [minutes, password], shown, **LISTENER)
        wifi.click(self._starter(wifi=True), [minutes, password], shown, **LISTENER)
        end.click(self._end, None, shown, **LISTENER)
        gr.on([minutes.submit, set_minutes.click], self._set_minutes, minutes, shown, **LISTENER)
        gr.on([password.submit, set_password.click], self._lock, password, shown, **LISTENER)

    def _show(self, request: gr.Request) -> tuple[Markup, Any]:
        link = self._sharing.link
        is_live = link is not None and link.stage != "ended"
        return _card(link, browser.language_of(request)), gr.update(active=is_live)

    def _starter(self, *, wifi: bool) -> Callable[..., tuple[Markup, Any]]:
        def start(minutes: float, password: str | None, request: gr.Request) -> tuple[Markup, Any]:
            options = self._view.conversation(request).options
            try:
                self._sharing.start(Terms(wifi, minutes, password or ""), options)
            except UserError as error:
                warn(request, error.text)
            return self._show(request)

        return start

    def _end(self, request: gr.Request) -> tuple[Markup, Any]:
        if link := self._sharing.link:
            link.end()
        return self._show(request)

    def _set_minutes(self, minutes: float | None, request: gr.Request) -> tuple[Markup, Any]:
        try:
            if link := self._sharing.link:
                link.last_for(minutes)
        except UserError as error:
            warn(request, error.text)
        return self._show(request)

    def _lock(self, password: str | None, request: gr.Request) -> tuple[Markup, Any]:
        if link := self._sharing.link:
            link.door.lock(password or "")
        return self._show(request)

    def _ticks(self, request: gr.Request) -> Markup:
        offer, language = self._sharing.offer, browser.language_of(request)
        boxes = [
            tag(
                "button",
                "tick",
                tag("b", "", tool.name),
                tag("span", "", tool.description),
                role="checkbox",
                aria_checked=str(offer.is_ticked(tool)).lower(),
                data_event="select",
                data_value=tool.name,
            )
            for tool in offer.choices()
        ]
        return tag(
            "div",
            "setting ticks",
            tag("b", "", OWN_TOOLS.of(language)),
            tag("div", "hint", OWN_TOOLS_INFO.of(language)),
            join(*boxes) or tag("div", "", NO_OWN_TOOLS.of(language)),
        )

    def _tick(self, click: gr.EventData, request: gr.Request) -> Markup:
        offer = self._sharing.offer
        offer.tick(t.name for t in offer.choices() if offer.is_ticked(t) != (t.name == click.value))
        return self._ticks(request)
