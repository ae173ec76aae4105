"""Gets a model ready in the background, and keeps it so while the app runs."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Self

from callbacks.engine.model import Model
from callbacks.engine.text import Text, UserError
from callbacks.failures import explain
from callbacks.ollama import library
from callbacks.ollama.connection import UnreachableError
from callbacks.ollama.host import Host, named_host
from callbacks.ollama.model import CONTEXT_TOKENS, KEEP_ALIVE_SECONDS, OllamaModel
from callbacks.ollama.progress import Report, Status
from callbacks.ollama.server import Server, answers

WATCH_SECONDS = 0.5
RENEW_SECONDS = KEEP_ALIVE_SECONDS / 3
LOOKING = Status("starting", Text("Looking for Ollama…", "Procurando o Ollama…"))
CLOSED = Status("failed", Text("The app has been closed.", "O aplicativo foi encerrado."))


class _AbandonedError(Exception):
    """Another model is wanted now, or the app is closing."""


class Runtime:
    """Every method is safe to call from any thread, and only `wait` waits for the set-up."""

    def __init__(self, model_name: str | None = None, *, context_tokens: int | None = None) -> None:
        self.status = LOOKING
        self.model: OllamaModel | None = None
        """Take it afresh for each turn: a switch or a restart replaces it."""
        self._wanted = model_name
        self._context_tokens = context_tokens or CONTEXT_TOKENS
        self._server = Server()
        self._host: Host | None = None
        self._warm: Callable[[Model], None] | None = None
        self._changed = threading.Condition()
        self._order = 0
        """Counts the requests for a set-up. Work on an earlier one ends at its next report."""
        self._awaits_server = False
        self._renewed = 0.0

    def start(self, warm: Callable[[Model], None] | None = None) -> None:
        """`warm` runs on each newly loaded model before it counts as ready."""
        self._warm = warm
        with self._changed:
            if not self._order:
                self._order = 1
                threading.Thread(target=self._work, name="ollama-set-up", daemon=True).start()

    def wait(self, timeout: float | None = None) -> Status:
        with self._changed:
            self._changed.wait_for(lambda: self.status.stage != "starting", timeout)
            return self.status

    def ready_model(self) -> OllamaModel:
        """Wait for the model, or raise `UserError` with the reason why there is none."""
        status = self.wait()
        if self.model is None:
            raise UserError(status.text.en, status.text.pt)
        return self.model

    def retry(self) -> None:
        with self._changed:
            if self.status.stage == "failed":
                self._request(self._wanted)

    def switch(self, name: str) -> None:
        """If that fails, the present model stays in use and `status.notice` says why."""
        self._request(name.strip())

    def installed_models(self) -> list[str]:
        """Empty until a server has been found. Raises `UserError` if it is down."""
        return library.chat_models(self._host) if self._host else []

    def close(self) -> None:
        with self._changed:
            self._order += 1
            self.status, self.model = CLOSED, None
            self._changed.notify_all()
        self._server.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _request(self, name: str | None) -> None:
        with self._changed:
            if self.status is not CLOSED:
                self._wanted, self.status = name, LOOKING
                self._order += bool(self._order)
                self._changed.notify_all()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: self.status.stage == "starting" or self.status is CLOSED, WATCH_SECONDS
                )
                status, order, wanted = self.status, self._order, self._wanted
            if status is CLOSED:
                self._server.stop()
                return
            with suppress(_AbandonedError):
                if status.stage == "starting":
                    self._set_up(order, wanted)
                else:
                    self._watch(order)

    def _publish(self, order: int, status: Status, model: OllamaModel | None) -> None:
        with self._changed:
            if order != self._order:
                raise _AbandonedError
            if status.stage == "ready" and model:
                self._wanted = model.name
            self.model, self.status = model, status
            self._changed.notify_all()

    def _set_up(self, order: int, wanted: str | None, notice: Text | None = None) -> None:
        def report(text: Text, done_bytes: int = 0, total_bytes: int = 0) -> None:
            self._publish(order, Status("starting", text, done_bytes, total_bytes), self.model)

        try:
            model, why = self._prepare(wanted, report)
        except Exception as error:
            report(LOOKING.text)  # Whatever ended abandoned work is no failure.
            self._awaits_server = isinstance(error, UnreachableError) and not self._host
            reason = explain(error)
            if (old := self.model) and old.name != wanted and answers(old.host):
                self._publish(order, replace(_ready(old), notice=_kept(old, reason)), old)
            else:
                self._publish(order, Status("failed", reason), None)
        else:
            self._renewed = time.monotonic()
            self._publish(order, replace(_ready(model), notice=why or notice), model)

    def _prepare(self, wanted: str | None, report: Report) -> tuple[OllamaModel, Text | None]:
        host = self._host = self._server.connect(report)
        if wanted is None:
            name, notice = library.get_default_model(host, report)
        else:
            name, notice = library.get_model(host, wanted, report), None
        model = OllamaModel(
            name, host, context_tokens=self._context_tokens, threads=self._server.threads
        )
        if "completion" not in model.capabilities:
            raise UserError(
                f"{name} is not a chat model. Choose another, such as {library.DEFAULT_MODEL}.",
                f"{name} não é um modelo de conversa. Escolha outro, como {library.DEFAULT_MODEL}.",
            )
        report(Text(f"Loading {name}…", f"Carregando {name}…"))
        model.load()
        if self._warm:
            report(
                Text(f"{name} is reading its instructions…", f"{name} está lendo as instruções…")
            )
            self._warm(model)
        return model, notice

    def _watch(self, order: int) -> None:
        if not (model := self.model):
            if self._awaits_server and named_host() and answers(Host.parse()):
                self.retry()
        elif self._server.has_died():
            notice = self.status.notice
            self._publish(order, LOOKING, model)
            self._set_up(order, model.name, notice)
        elif time.monotonic() - self._renewed > RENEW_SECONDS:
            self._renewed = time.monotonic()
            with suppress(UserError):  # The next turn will tell the user.
                model.load()


def _ready(model: OllamaModel) -> Status:
    return Status("ready", Text(f"Ready: {model.name}", f"Pronto: {model.name}"))


def _kept(model: OllamaModel, reason: Text) -> Text:
    return Text(f"Still using {model.name}. {reason.en}", f"Ainda usando {model.name}. {reason.pt}")
