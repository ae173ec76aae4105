"""The visitors' page. What is not put here does not exist for them."""

import gradio as gr
from markupsafe import Markup

from callbacks.engine.text import Text
from callbacks.web import browser
from callbacks.web.chat_view import ChatView
from callbacks.web.page import Page, html, new_page
from callbacks.web.poking import add_poking
from callbacks.web.render.html import tag
from callbacks.web.settings import Settings
from callbacks.web.sharing.guests import Guests
from callbacks.web.sharing.offer import Offer
from callbacks.web.sharing.terms import Limits
from callbacks.web.sharing.turns import VisitorRunner
from callbacks.web.workshop.shelf import visitor_shelf

WELCOME = Text(
    "You are a guest on someone's computer. Your chat is not saved, and no other guest sees it.",
    "Você está no computador de outra pessoa. Sua conversa não é salva, e ninguém mais a vê aqui.",
)


def _welcome(request: gr.Request) -> Markup:
    return tag("div", "notice", WELCOME.of(browser.language_of(request)))


def visitor_page(guests: Guests, runner: VisitorRunner, offer: Offer, limits: Limits) -> Page:
    with new_page() as page:
        with page.banner:
            page.on_show(_welcome, [html(elem_id="guest")])
        view = ChatView(page, guests, runner, limits.message_characters)
        add_poking(view)
        visitor_shelf(view, offer.tools)
        Settings(view)
    return page
