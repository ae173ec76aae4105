"""Stands before the visitors' app, and lets through only what its page needs."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from cachetools import LRUCache
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from pydantic import BaseModel, Field, JsonValue, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from callbacks.addresses import LOOPBACK
from callbacks.engine.text import Text
from callbacks.web import browser
from callbacks.web.sharing.door import Door, notice
from callbacks.web.sharing.guests import Guests
from callbacks.web.sharing.terms import Limits

JOIN = "/gradio_api/queue/join"
STREAM = "/gradio_api/queue/data"
_START_UP = "/gradio_api/startup-events"
_OPEN = re.compile(
    rf"GET (/|/config|/theme\.css|/favicon\.ico|/(assets|static|svelte)/[\w./@+-]+|{STREAM})"
    rf"|POST (/|{JOIN})"
)
_TABS_REMEMBERED = 10_000

NOT_FOUND = Text("There is nothing here.", "Não há nada aqui.")
NOT_UNDERSTOOD = Text(
    "The request was not understood. Reload the page.",
    "O pedido não foi entendido. Recarregue a página.",
)
LOCKED = Text(
    "This link needs a password. Reload the page.", "Este link pede senha. Recarregue a página."
)
FULL = Text(
    "This link has all the visitors that it can hold. Try again later.",
    "Este link já tem todos os visitantes que comporta. Tente mais tarde.",
)
TOO_LARGE = Text(
    "This message is far too long. Shorten it and send it again.",
    "Esta mensagem é longa demais. Encurte o texto e envie de novo.",
)
TOO_FAST = Text(
    "That was too much at once. Wait a minute, then try again.",
    "Foi muita coisa de uma vez. Espere um minuto e tente de novo.",
)

_Plain = str | bool | int | float | None


class _Join(BaseModel):
    """No objects among the inputs: Gradio would take one for a file to read or download."""

    data: list[_Plain | list[_Plain]]
    fn_index: int
    session_hash: str = Field(pattern=r"^[\w-]{1,64}$")
    event_data: JsonValue = None
    trigger_id: int | None = None


class _RefusedError(Exception):
    def __init__(self, status: int, text: Text) -> None:
        self.status, self.text = status, text


@dataclass
class Entrance:
    """What the gate knows of its link."""

    door: Door
    guests: Guests
    limits: Limits
    address: str = field(default="", init=False)
    """Until there is one, nobody gets in."""


class Gate:
    def __init__(self, app: ASGIApp, entrance: Entrance) -> None:
        self._app = app
        self._entrance = entrance
        self._rates = MovingWindowRateLimiter(MemoryStorage())
        self._tabs: LRUCache[str, str] = LRUCache(_TABS_REMEMBERED)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        is_starting = not self._entrance.address and scope.get("path") == _START_UP
        if scope["type"] == "lifespan" or is_starting:
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            answer = await self._answerer(request)
        except ClientDisconnect:
            return None
        except _RefusedError as refusal:
            answer = _refuse(request, refusal)
        return await answer(scope, receive, send)

    async def _answerer(self, request: Request) -> ASGIApp:
        door, guests, path = self._entrance.door, self._entrance.guests, request.scope["path"]
        if not self._is_open(request):
            raise _RefusedError(404, NOT_FOUND)
        if (request.method, path) == ("POST", "/"):
            form = parse_qs((await self._body(request)).decode(errors="replace"))
            return door.knock(request, form.get("password", [""])[0])
        if not door.lets_in(request):
            if path == "/":
                return door.ask(request)
            raise _RefusedError(401, LOCKED)
        if path == JOIN:
            return self._join(request, await self._body(request))
        if path == STREAM:
            self._visitor(request, request.query_params.get("session_hash", ""))
        elif path in ("/", "/config"):
            request.scope["query_string"] = b""  # `deep_link=` would be looked up on disk.
            if not guests.has_room_for(browser.id_in(request) or ""):
                raise _RefusedError(503, FULL)
        return self._app

    def _is_open(self, request: Request) -> bool:
        address, path = self._entrance.address, request.scope["path"]
        host = request.headers.get("host", "").partition(":")[0].lower()
        return bool(
            address
            and host in (urlsplit(address).hostname, LOOPBACK)
            and _OPEN.fullmatch(f"{request.method} {path}")
            and ".." not in path
        )

    async def _body(self, request: Request) -> bytes:
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > self._entrance.limits.request_bytes:
                raise _RefusedError(413, TOO_LARGE)
        return body

    def _visitor(self, request: Request, tab: str) -> str:
        """Who is asking. A tab's stream is only for the browser that first named it."""
        visitor = browser.id_in(request) or browser.id_of_tab(tab)
        if self._tabs.setdefault(tab[:64], visitor) != visitor:
            raise _RefusedError(403, NOT_UNDERSTOOD)
        return visitor

    def _join(self, request: Request, body: bytes) -> ASGIApp:
        try:
            join = _Join.model_validate_json(body)
        except ValidationError:
            raise _RefusedError(400, NOT_UNDERSTOOD) from None
        listener = request.app.get_blocks().fns.get(join.fn_index)
        if not (listener and listener.fn and len(join.data) >= len(listener.inputs)):
            raise _RefusedError(400, NOT_UNDERSTOOD)
        visitor = self._visitor(request, join.session_hash)
        rate = RateLimitItemPerMinute(self._entrance.limits.visitor_requests_per_minute)
        if not self._rates.hit(rate, visitor):
            raise _RefusedError(429, TOO_FAST)
        if not self._entrance.guests.admit(visitor):
            raise _RefusedError(429, FULL)
        unread: list[Message] = [{"type": "http.request", "body": join.model_dump_json().encode()}]

        async def pass_on(scope: Scope, receive: Receive, send: Send) -> None:
            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            await self._app(scope, replay, send)

        return pass_on


def _refuse(request: Request, refusal: _RefusedError) -> Response:
    language = browser.language_of(request)
    if request.scope["path"] == "/":
        return notice(refusal.text, language, refusal.status)
    return JSONResponse({"detail": refusal.text.of(language)}, refusal.status)
