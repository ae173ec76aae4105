"""A model on an Ollama server, as the engine wants it."""

import queue
import re
import threading
from collections.abc import Generator

from callbacks.engine.model import (
    TINY,
    Chunk,
    Message,
    NativeCall,
    PromptTooLongError,
    Request,
    Usage,
)
from callbacks.engine.text import UserError
from callbacks.ollama.connection import PATIENT_SECONDS, Connection, Json, RefusedError
from callbacks.ollama.host import Host

CONTEXT_TOKENS = 4096
HEARTBEAT_SECONDS = 0.08
# Finite, so that an app that was killed does not hold the memory for ever. `load` renews it.
KEEP_ALIVE_SECONDS = 900

_TINY_BELOW = 1e9
_TOO_LONG = re.compile(r"(exceeds?|longer than).{0,30}context", re.IGNORECASE)


class OllamaModel:
    def __init__(
        self,
        name: str,
        host: str | Host | None = None,
        *,
        context_tokens: int = CONTEXT_TOKENS,
        threads: int | None = None,
    ) -> None:
        self.name = name
        self.host = host if isinstance(host, Host) else Host.parse(host)
        self.context_tokens = context_tokens
        self.threads = threads
        self._capabilities: frozenset[str] | None = None

    @property
    def capabilities(self) -> frozenset[str]:
        """Asks Ollama the first time, and so may raise `UserError`."""
        if self._capabilities is None:
            try:
                shown = Connection(self.host).fetch("/api/show", {"model": self.name})
            except RefusedError as error:
                raise self._explain(error) from None
            size = (shown.get("model_info") or {}).get("general.parameter_count", _TINY_BELOW)
            tiny = [TINY] if size < _TINY_BELOW else []
            self._capabilities = frozenset([*shown.get("capabilities", ["completion"]), *tiny])
        return self._capabilities

    def load(self) -> None:
        """Bring the model into memory, or keep it there."""
        for _ in self.stream(Request(messages=(), max_tokens=1)):
            pass

    def stream(self, request: Request) -> Generator[Chunk, None, None]:
        connection = Connection(self.host, PATIENT_SECONDS)
        arrivals: queue.SimpleQueue[Chunk | Exception] = queue.SimpleQueue()

        # A blocked read cannot be interrupted, so it happens where nobody waits for it.
        def read() -> None:
            try:
                for line in connection.lines("/api/chat", self._body(request)):
                    arrivals.put(_chunk(line))
                raise connection.cut_off()
            except RefusedError as error:
                arrivals.put(self._explain(error))
            except Exception as error:
                arrivals.put(error)

        threading.Thread(target=read, name="ollama-stream", daemon=True).start()
        try:
            while True:
                try:
                    arrival = arrivals.get(timeout=HEARTBEAT_SECONDS)
                except queue.Empty:
                    arrival = Chunk()
                if isinstance(arrival, Exception):
                    raise arrival
                yield arrival
                if arrival.usage:
                    return
        finally:
            connection.hang_up()

    def _body(self, request: Request) -> Json:
        options: Json = {
            "num_ctx": self.context_tokens,
            "num_predict": request.max_tokens,
            "temperature": request.temperature,
            # Ollama's default penalty works against copying a result and writing a second call.
            "repeat_penalty": 1,
        }
        if self.threads:
            options["num_thread"] = self.threads
        body: Json = {
            "model": self.name,
            "messages": [_message(message) for message in request.messages],
            "options": options,
            "think": request.think and "thinking" in self.capabilities,
            "keep_alive": KEEP_ALIVE_SECONDS,
            # Otherwise Ollama silently drops the start of a long prompt.
            "truncate": False,
            "shift": False,
        }
        if request.schema is not None:
            body["format"] = request.schema
        if request.native_tools:
            body["tools"] = [
                {
                    "type": "function",
                    "function": {
                        "name": tool.name,
                        "description": tool.description,
                        "parameters": tool.parameters,
                    },
                }
                for tool in request.native_tools
            ]
        return body

    def _explain(self, error: RefusedError) -> Exception:
        if _TOO_LONG.search(error.reason):
            return PromptTooLongError(error.reason)
        if error.status == 404:
            return UserError(
                f"Ollama at {self.host.url} does not have the model {self.name}. "
                "Start the app again to get it, or choose another model.",
                f"O Ollama em {self.host.url} não tem o modelo {self.name}. "
                "Inicie o aplicativo de novo para baixá-lo, ou escolha outro modelo.",
            )
        return error


def _message(message: Message) -> Json:
    sent: Json = {"role": message.role, "content": message.content}
    if message.calls:
        sent["tool_calls"] = [
            {"function": {"name": call.name, "arguments": call.arguments}} for call in message.calls
        ]
    return sent


def _chunk(line: Json) -> Chunk:
    message = line.get("message") or {}
    functions = [call["function"] for call in message.get("tool_calls") or ()]
    return Chunk(
        text=message.get("content", ""),
        thinking=message.get("thinking", ""),
        calls=tuple(NativeCall(f["name"], f.get("arguments") or {}) for f in functions),
        usage=_usage(line) if line.get("done") else None,
    )


def _usage(line: Json) -> Usage:
    return Usage(
        prompt_tokens=line.get("prompt_eval_count", 0),
        output_tokens=line.get("eval_count", 0),
        prompt_seconds=line.get("prompt_eval_duration", 0) / 1e9,
        output_seconds=line.get("eval_duration", 0) / 1e9,
        hit_limit=line.get("done_reason") == "length",
    )
