"""Who is asking, and in which language."""

import re
import secrets

import gradio as gr
from starlette.requests import HTTPConnection

from callbacks.engine.text import Language

ID_COOKIE = "callback_chat_id"
LANGUAGE_COOKIE = "callback_chat_language"
COOKIE_SECONDS = 400 * 24 * 3600  # The longest that browsers allow.


def new_id() -> str:
    return secrets.token_hex(24)


def id_in(request: gr.Request | HTTPConnection) -> str | None:
    cookie: str = dict(request.cookies).get(ID_COOKIE, "")
    return cookie if re.fullmatch(r"[0-9a-f]{48}", cookie) else None


def id_of_tab(session_hash: str | None) -> str:
    """A browser that refuses cookies gets an id that lasts until it reloads the page."""
    return f"tab:{session_hash}"


def id_of(request: gr.Request) -> str:
    return id_in(request) or id_of_tab(request.session_hash)


def language_of(request: gr.Request | HTTPConnection) -> Language:
    """The language chosen with the switch, else the browser's first that the page speaks."""
    chosen = dict(request.cookies).get(LANGUAGE_COOKIE, "")
    wishes = f"{chosen},{dict(request.headers).get('accept-language', '')}"
    first = re.search(r"(?:^|,)\s*(en|pt)\b", wishes.lower())
    return "pt" if first and first[1] == "pt" else "en"
