"""Puts a page on the network."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.request import getproxies

import gradio as gr
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from callbacks.addresses import LOOPBACK
from callbacks.engine.text import UserError
from callbacks.web import browser
from callbacks.web.page import Page

STYLES = Path(__file__).parent / "styles"
CONTENT_POLICY = (
    "img-src 'self' data:; media-src 'self'; form-action 'self'; frame-ancestors 'none'"
)


class BrowserRules:
    """Gives each browser its id, and keeps other sites from acting on the page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign and scope["path"] != "/":
            refusal = PlainTextResponse("Only the page itself may ask for this.", 403)
            return await refusal(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start" and scope["path"] == "/":
                headers = MutableHeaders(scope=message)
                headers["content-security-policy"] = CONTENT_POLICY
                headers["cache-control"] = "no-store"
                headers.append(
                    "set-cookie",
                    f"{browser.ID_COOKIE}={browser.id_in(request) or browser.new_id()}; "
                    f"Path=/; Max-Age={browser.COOKIE_SECONDS}; HttpOnly; SameSite=Lax",
                )
            await send(message)

        return await self.app(scope, receive, send_with_headers)


def _theme() -> gr.themes.Base:
    """Gradio's own controls in the colours of `turn.css`, with fonts that Gradio ships."""
    theme = gr.themes.Base(
        primary_hue="indigo",
        neutral_hue="slate",
        text_size="lg",
        radius_size="lg",
        font=[gr.themes.LocalFont("IBM Plex Sans", weights=(400, 700)), "system-ui", "sans-serif"],
        font_mono=[gr.themes.LocalFont("IBM Plex Mono", weights=(400, 700)), "monospace"],
    )
    colours = {
        "body_background_fill": ("#f4f5fa", "#0d1120"),
        "block_background_fill": ("#ffffff", "#171c2f"),
        "body_text_color_subdued": ("#5b647a", "#9ba5bf"),
        "border_color_primary": ("#dfe2ec", "#2c344f"),
        "button_primary_background_fill": ("#4f46e5", "#4f46e5"),
        "input_background_fill": ("#f4f5fa", "#0d1120"),
        "input_placeholder_color": ("#6b7389", "#8a94ae"),
    }
    return theme.set(
        **{name: light for name, (light, _) in colours.items()},
        **{f"{name}_dark": dark for name, (_, dark) in colours.items()},
    )


def _keep_off_proxies(host: str) -> None:
    """Gradio starts its queue with a request to itself, which a proxy could not deliver."""
    proxies = getproxies()
    if proxies and proxies.get("no") != "*":
        proxies["no"] = f"{proxies.get('no', '')},{host},localhost".lstrip(",")
        os.environ.update({f"{scheme}_proxy": value for scheme, value in proxies.items()})


def launch(
    page: Page,
    port: int | None,
    *,
    host: str = LOOPBACK,
    hosts: Sequence[str] = (LOOPBACK, "localhost"),
    middleware: Sequence[Middleware] = (),
    queue_size: int | None = None,
    **settings: Any,
) -> str:
    """Serve in the background and return the address. `settings` go to Gradio's `launch`."""
    guards = [
        Middleware(TrustedHostMiddleware, allowed_hosts=list(hosts), www_redirect=False),
        Middleware(BrowserRules),
    ]
    defaults: dict[str, Any] = {
        "server_name": host,
        "server_port": port,
        "share": False,
        "prevent_thread_lock": True,
        "_frontend": False,  # Skips a self-check whose 3 s limit a busy laptop can miss.
        "quiet": True,
        "ssr_mode": False,
        "mcp_server": False,
        "enable_monitoring": False,
        "run_history": False,
        "max_file_size": 0,
        "footer_links": [],
        "theme": _theme(),
        "css_paths": sorted(STYLES.glob("*.css")),
        "favicon_path": STYLES / "icon.svg",
        "app_kwargs": {"middleware": [*guards, *middleware]},
    }
    _keep_off_proxies(host)
    # Else Gradio logs each event and runs pandas over the log, for a monitor that is off.
    os.environ["GRADIO_ANALYTICS_CACHE_FREQUENCY"] = str(sys.maxsize)
    os.environ["GRADIO_ANALYTICS_MAX_EVENTS"] = "1"
    blocks = page.blocks.queue(api_open=False, max_size=queue_size)
    # Gradio would look for work a thousand times a second, on a core that the model needs.
    blocks._queue.sleep_when_free, blocks._queue.progress_update_sleep_when_free = 0.01, 0.1
    try:
        _, address, _ = blocks.launch(**defaults | settings)
    except OSError as error:
        which = port or "7860–7959"
        raise UserError(
            f"The page could not open on port {which}. "
            "Close the program that uses it, or choose another with --port.",
            f"A página não pôde abrir na porta {which}. "
            "Feche o programa que a usa, ou escolha outra com --port.",
        ) from error
    return str(address)
