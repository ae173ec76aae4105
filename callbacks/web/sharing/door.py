"""The password of a link, and the small pages that stand in for the app."""

import secrets

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from markupsafe import Markup
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response

from callbacks.engine.text import Language, Text
from callbacks.web import browser
from callbacks.web.page import TITLE
from callbacks.web.render.html import tag
from callbacks.web.server import STYLES
from callbacks.web.sharing.terms import Limits

PASS_COOKIE = "callback_chat_pass"
ASK = Text("Type the password that the presenter gave you.", "Digite a senha que você recebeu.")
WRONG = Text("That is not the password. Try again.", "A senha não é essa. Tente de novo.")
TOO_MANY = Text(
    "Too many wrong passwords. Wait a minute, then try again.",
    "Muitas senhas erradas. Espere um minuto e tente de novo.",
)
PASSWORD = Text("Password", "Senha")
ENTER = Text("Enter", "Entrar")
_PAGE = Markup(
    '<!doctype html><html lang="{language}"><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    '<title>{title}</title><style>{style}</style><body class="door">'
    '<main><h1>{title}</h1><p role="status">{text}</p>{form}</main></html>'
)
_FIELD = Markup('<input type="password" name="password" aria-label="{}" autofocus required>')


def notice(text: Text, language: Language, status: int, form: str = "") -> Response:
    style = Markup((STYLES / "sharing.css").read_text(encoding="utf-8"))
    page = _PAGE.format(
        language=language, title=TITLE, style=style, text=text.of(language), form=form
    )
    return HTMLResponse(page, status)


class Door:
    def __init__(self, password: str, limits: Limits) -> None:
        self._own = RateLimitItemPerMinute(limits.visitor_guesses_per_minute)
        self._everyones = RateLimitItemPerMinute(limits.link_guesses_per_minute)
        self._guesses = MovingWindowRateLimiter(MemoryStorage())
        self.lock(password)

    def lock(self, password: str) -> None:
        """Everyone has to give the new password. An empty one lets everyone in."""
        self._password, self._pass = password.strip(), secrets.token_hex(24)

    @property
    def is_locked(self) -> bool:
        return bool(self._password)

    def lets_in(self, request: HTTPConnection) -> bool:
        return not self.is_locked or _same(request.cookies.get(PASS_COOKIE, ""), self._pass)

    def ask(self, request: HTTPConnection, text: Text = ASK, status: int = 401) -> Response:
        language = browser.language_of(request)
        field, button = _FIELD.format(PASSWORD.of(language)), tag("button", "", ENTER.of(language))
        return notice(text, language, status, tag("form", "", field, button, method="post"))

    def knock(self, request: HTTPConnection, guess: str) -> Response:
        counts = [(self._own, browser.id_in(request) or ""), (self._everyones, "link")]
        if not all(self._guesses.test(*count) for count in counts):
            return self.ask(request, TOO_MANY, 429)
        if not _same(guess.strip(), self._password):
            for count in counts:
                self._guesses.hit(*count)
            return self.ask(request, WRONG)
        welcome = RedirectResponse("/", 303)
        welcome.set_cookie(PASS_COOKIE, self._pass, httponly=True)
        return welcome


def _same(given: str, expected: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), expected.encode(errors="replace"))
