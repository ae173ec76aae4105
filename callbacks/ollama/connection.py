"""One HTTP exchange with Ollama, with readable failures. Another thread may hang it up."""

import json
import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ReadTimeoutError

from callbacks.engine.text import UserError
from callbacks.ollama.host import Host

Json = dict[str, Any]

CONNECT_SECONDS = 5
QUICK_SECONDS = 20
# Loading a model, reading a long prompt on a laptop and waiting in Ollama's queue are all silent.
PATIENT_SECONDS = 600


class UnreachableError(UserError):
    """Nothing that speaks Ollama's API answered."""


class RefusedError(UserError):
    """Ollama answered with an error of its own."""

    def __init__(self, reason: str, status: int) -> None:
        super().__init__(
            f"Ollama reported an error: {reason}. Try again; if it repeats, restart Ollama "
            "or choose a smaller model.",
            f"O Ollama informou um erro: {reason}. Tente de novo; se ele se repetir, reinicie "
            "o Ollama ou escolha um modelo menor.",
        )
        self.reason = reason
        self.status = status


class Connection(HTTPAdapter):
    def __init__(self, host: Host, seconds: float = QUICK_SECONDS) -> None:
        super().__init__()
        self._host = host
        self._seconds = seconds
        self._socket: socket.socket | None = None
        self.hung_up = False

    def fetch(self, path: str, body: Json | None = None) -> Json:
        """GET, or POST when there is a body."""
        with self._exchange("GET" if body is None else "POST", path, json=body) as response:
            return self._read(response.content)

    def lines(self, path: str, body: Json) -> Iterator[Json]:
        with self._exchange("POST", path, json=body) as response:
            # Without a chunk size each piece is handed over the moment it arrives.
            for line in response.iter_lines(chunk_size=None):
                if line:
                    yield self._read(line)

    def progress(self, path: str, body: Json) -> Iterator[Json]:
        """The lines of a long job, which has worked only if the last one says so."""
        for line in self.lines(path, body):
            if line.get("status") == "success":
                return
            yield line
        raise self.cut_off()

    def exists(self, path: str) -> bool:
        with suppress(UnreachableError), self._exchange("HEAD", path):
            return True
        return False

    def delete(self, path: str, body: Json) -> None:
        with self._exchange("DELETE", path, json=body):
            pass

    def upload(self, path: str, content: Iterable[bytes]) -> None:
        with self._exchange("POST", path, data=content):
            pass

    def hang_up(self) -> None:
        """Never blocks, unlike closing a response, and works before the headers have come."""
        self.hung_up = True
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def cut_off(self) -> UnreachableError:
        return UnreachableError(
            f"Ollama at {self._host.url} stopped before it had finished. "
            "Check that it is running, then try again.",
            f"O Ollama em {self._host.url} parou antes de terminar. "
            "Veja se ele está em execução e tente de novo.",
        )

    def send(self, request: requests.PreparedRequest, *args: Any, **kwargs: Any) -> Any:
        if self._host.is_loopback:
            kwargs["proxies"] = {}
        if self._host.token:
            request.headers["Authorization"] = f"Bearer {self._host.token}"
        return super().send(request, *args, **kwargs)

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        """The one place where requests lets us reach the socket before there is a response."""
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        owner = self

        class Watched(pool.ConnectionCls):  # type: ignore[misc]
            def connect(self) -> None:
                super().connect()
                owner._socket = self.sock
                if owner.hung_up:
                    owner.hang_up()

        pool.ConnectionCls = Watched
        return pool

    @contextmanager
    def _exchange(self, method: str, path: str, **content: Any) -> Iterator[requests.Response]:
        answered = False
        try:
            with requests.Session() as session:
                session.mount(self._host.url, self)
                with session.request(
                    method,
                    self._host.url + path,
                    stream=True,
                    allow_redirects=False,
                    timeout=(CONNECT_SECONDS, self._seconds),
                    **content,
                ) as response:
                    answered = True
                    self._check(response)
                    yield response
        except requests.RequestException as error:
            raise self._explain(error, answered) from None

    def _check(self, response: requests.Response) -> None:
        url, status = self._host.url, response.status_code
        if status in (401, 403):
            raise UserError(
                f"The server at {url} refused access. Set OLLAMA_API_KEY to its key, "
                "which is sent only to an https:// address or to this machine.",
                f"O servidor em {url} recusou o acesso. Defina OLLAMA_API_KEY com a chave dele, "
                "que só é enviada a um endereço https:// ou a este computador.",
            )
        if status >= 300:
            self._read(response.content, status)
            raise self._not_ollama(status)

    def _read(self, line: bytes, status: int = 200) -> Json:
        try:
            message = json.loads(line)
        except ValueError:
            message = None
        if not isinstance(message, dict):
            raise self._not_ollama(status)
        if "error" in message:
            reason = str(message["error"])
            if self._host.token:
                reason = reason.replace(self._host.token, "…")
            raise RefusedError(reason[:500].rstrip(". \n"), status)
        return message

    def _not_ollama(self, status: int) -> UnreachableError:
        return UnreachableError(
            f"The answer from {self._host.url} (HTTP {status}) did not come from Ollama. "
            "Check that Ollama is running there, or correct OLLAMA_HOST.",
            f"A resposta de {self._host.url} (HTTP {status}) não veio do Ollama. "
            "Veja se o Ollama está em execução nesse endereço, ou corrija OLLAMA_HOST.",
        )

    def _explain(self, error: requests.RequestException, answered: bool) -> UserError:
        url = self._host.url
        if isinstance(error, requests.exceptions.SSLError):
            return UserError(
                f"No secure connection to {url} could be made. Check that it speaks HTTPS; "
                "if it has a certificate of its own, set REQUESTS_CA_BUNDLE to that file.",
                f"Não foi possível abrir uma conexão segura com {url}. Veja se ele usa HTTPS; "
                "se tiver um certificado próprio, aponte REQUESTS_CA_BUNDLE para esse arquivo.",
            )
        if any(isinstance(cause, ReadTimeoutError) for cause in error.args):
            return UnreachableError(
                f"Ollama at {url} said nothing for {self._seconds:g} seconds. "
                "Restart it, then try again.",
                f"O Ollama em {url} ficou {self._seconds:g} segundos sem responder. "
                "Reinicie-o e tente de novo.",
            )
        if answered:
            return self.cut_off()
        return UnreachableError(
            f"Ollama is not answering at {url}. Start it (open the Ollama app, or run "
            "“ollama serve”), then try again.",
            f"O Ollama não está respondendo em {url}. Inicie-o (abra o aplicativo Ollama ou "
            "execute “ollama serve”) e tente de novo.",
        )
