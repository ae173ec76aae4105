"""One GET, capped in size and time, with failures that people can read."""

import json
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
import urllib3

from callbacks.addresses import is_loopback
from callbacks.engine.text import UserError
from callbacks.engine.tool import Context, OfflineError

MAX_BYTES = 1_000_000
MAX_SECONDS = 10
MAX_REDIRECTS = 3
# Wikimedia refuses clients that do not name themselves.
_HEADERS = {"User-Agent": "CallbackChat/0.1 (local tool-calling chat) python-requests"}


def fetch(url: str, context: Context, query: Mapping[str, Any] | None = None) -> bytes:
    host = urlsplit(url).hostname or url
    deadline = time.monotonic() + MAX_SECONDS
    try:
        with requests.Session() as session:
            session.trust_env = not is_loopback(host)
            # requests would read a redirect's whole body, however long, before we could look.
            session.resolve_redirects = lambda *_, **__: iter(())  # type: ignore[method-assign]
            for _ in range(MAX_REDIRECTS + 1):
                with session.get(
                    url, params=query, headers=_HEADERS, timeout=(4, MAX_SECONDS), stream=True
                ) as response:
                    if not response.is_redirect:
                        return _body(response, host, deadline, context)
                    url, query = urljoin(response.url, response.headers["Location"]), None
                if not _same_service(response.url, url):
                    break
    except (requests.ReadTimeout, urllib3.exceptions.ReadTimeoutError) as error:
        raise _too_slow(host) from error
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise OfflineError(
            f"{host} cannot be reached. Check the internet connection, or for a demo without it "
            "turn on the sample data switch (--sample-data).",
            f"Não foi possível acessar {host}. Verifique a internet ou, para demonstrar sem ela, "
            "ligue os dados de exemplo (--sample-data).",
        ) from error
    raise UserError(
        f"{host} redirects to another site or in a loop. Use the final address.",
        f"{host} redireciona para outro site ou em círculos. Use o endereço final.",
    )


def fetch_json(url: str, context: Context, query: Mapping[str, Any]) -> dict[str, Any]:
    try:
        answer = json.loads(fetch(url, context, query))
    except ValueError:
        answer = None
    if not isinstance(answer, dict) or "error" in answer:
        host = urlsplit(url).hostname
        raise OfflineError(
            f"{host} gave no usable answer. The Wi-Fi may need a sign-in. For a demo without it, "
            "turn on the sample data switch (--sample-data).",
            f"{host} não deu uma resposta válida. O Wi-Fi pode exigir login. Para demonstrar sem "
            "ele, ligue os dados de exemplo (--sample-data).",
        )
    return answer


def refuse_with_sample_data(context: Context) -> None:
    if context.sample_data:
        raise UserError(
            "This tool needs the internet, which is not used while sample data is on.",
            "Esta ferramenta precisa da internet, que não é usada com os dados de exemplo ligados.",
        )


def _body(response: requests.Response, host: str, deadline: float, context: Context) -> bytes:
    if not response.ok:
        raise UserError(
            f"{host} answered with error {response.status_code}. Check the request or try later.",
            f"{host} respondeu com o erro {response.status_code}. Confira ou tente mais tarde.",
        )
    body = bytearray()
    # read1 returns what has arrived, so a trickle cannot outlast the deadline.
    while chunk := response.raw.read1(65536, decode_content=True):
        body += chunk
        if len(body) > MAX_BYTES:
            raise UserError(
                f"{host} sent more than {MAX_BYTES // 10**6} MB. Use an address that returns less.",
                f"{host} enviou mais de {MAX_BYTES // 10**6} MB. Use um endereço mais específico.",
            )
        if time.monotonic() > deadline or context.cancelled.is_set():
            raise _too_slow(host)
    return bytes(body)


def _too_slow(host: str) -> UserError:
    return UserError(
        f"{host} took too long to answer. Try again later.",
        f"{host} demorou demais para responder. Tente de novo mais tarde.",
    )


def _same_service(before: str, after: str) -> bool:
    old, new = urlsplit(before), urlsplit(after)
    return old.netloc == new.netloc and new.scheme in (old.scheme, "https")
