"""An Ollama on loopback that says what a test tells it to. The fixture is `ollama`.

    ollama.reply("${weather('today')}", "It is 35 °C.")     # two replies, in word-sized chunks
    ollama.reply(["one chunk", Wait(0.2), gate, Error("out of memory")])      # step by step
    ollama.respond = lambda request: f"You said {request.last}"     # once the queue is empty

As in Ollama, `num_predict` ends a reply; each text step counts as a token.
Loading (no messages) and warming (`num_predict` 1) use up no reply and go to `warm_ups`.
"""

import hashlib
import json
import math
import re
import select
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from callbacks.ollama import OllamaModel
from tests.support.waiting import PATIENCE

MODEL = "scripted:latest"


@dataclass
class Wait:
    seconds: float


class Gate:
    """Holds the stream. As a first step it holds the headers too."""

    def __init__(self):
        self.reached = threading.Event()
        self.released = threading.Event()

    def wait_until_reached(self):
        assert self.reached.wait(PATIENCE), "No stream reached the gate"

    def release(self):
        self.released.set()


@dataclass
class Thinking:
    text: str


@dataclass
class ToolCall:
    name: str
    arguments: dict


@dataclass
class Error:
    """An error line under HTTP 200 or, as a first step, under another status."""

    message: str
    status: int = 200


class NoDone:
    """Ends the stream in good order, but without its last line."""


class Crash:
    """Drops the connection, as a killed server does."""


@dataclass
class Received:
    body: dict
    headers: dict
    closed: threading.Event = field(default_factory=threading.Event)
    closed_at: float | None = None
    """By `time.monotonic`."""
    hung_up: bool = False
    """Whether the client left before the reply ended."""

    @property
    def messages(self):
        return self.body.get("messages") or []

    @property
    def last(self):
        return self.messages[-1]["content"]

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.messages)


def words(text):
    return re.findall(r"\s*\w+|\s*[^\w\s]|\s+", text)


def tagged(name):
    return name if ":" in name else f"{name}:latest"


class ScriptedOllama:
    def __init__(self, port=0, tls=None):
        self.port = port
        self.tls = tls
        self.models = {MODEL: ["completion"]}
        """Installed models, with their capabilities."""
        self.sizes = {}
        self.parameters = 2e9
        self.library = {"qwen3:0.6b": ["completion", "tools", "thinking"]}
        """What can be pulled. None when the library cannot be reached."""
        self.manifest_steps = []
        """Happen at the start of each pull."""
        self.pull_steps = []
        """Happen halfway through each pull."""
        self.pulls = []
        self.blobs = {}
        self.creations = []
        self.token = None
        self.max_prompt_characters = math.inf
        self.delay = 0
        """Seconds before each chunk of a reply that was given as one string."""
        self.respond = None
        self.replies = deque()
        self.requests = []
        self.warm_ups = []
        self._server = None

    @property
    def url(self):
        return f"{'https' if self.tls else 'http'}://127.0.0.1:{self.port}"

    def model(self, **settings):
        return OllamaModel(MODEL, self.url, **settings)

    def reply(self, *replies):
        self.replies.extend(replies)

    def start(self):
        self._server = _Server(self)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def stop(self):
        """Like a kill: open streams break. `start` brings it back on the same port."""
        server, self._server = self._server, None
        if server:
            server.shutdown()
            server.server_close()
            for client in list(server.clients):
                with suppress(OSError):
                    client.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def steps_for(self, request):
        if not request.messages or request.body.get("options", {}).get("num_predict") == 1:
            self.warm_ups.append(request)
            return ["."] if request.messages else []
        self.requests.append(request)
        if len(request.prompt) > self.max_prompt_characters:
            return [Error("the input length exceeds the context length", 400)]
        try:
            reply = self.replies.popleft()
        except IndexError:
            reply = self.respond(request) if self.respond else [Error("no reply scripted", 500)]
        if not isinstance(reply, str):
            return list(reply)
        pause = [Wait(self.delay)] if self.delay else []
        return [step for word in words(reply) for step in (*pause, word)]


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, script):
        super().__init__(("127.0.0.1", script.port), _Handler)
        self.script = script
        self.clients = set()
        if script.tls:
            self.socket = script.tls.wrap_socket(self.socket, server_side=True)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        self.script = self.server.script
        self.streaming = False
        self.server.clients.add(self.connection)
        with suppress(OSError):
            self.handle_one_request()
        self.server.clients.discard(self.connection)

    def do_GET(self):
        if not self.admitted():
            return
        if self.path == "/api/version":
            self.answer({"version": "0.24.0"})
        elif self.path == "/api/tags":
            sizes = self.script.sizes
            models = [{"name": n, "size": sizes.get(n, 10**8)} for n in self.script.models]
            self.answer({"models": models})
        else:
            self.send_error(404)

    def do_HEAD(self):
        self.answer({}, 200 if self.path.rpartition("/")[2] in self.script.blobs else 404)

    def do_DELETE(self):
        body = json.loads(self.content())
        if self.admitted() and self.capabilities(body) is not None:
            del self.script.models[tagged(body["model"])]
            self.answer({})

    def do_POST(self):
        content = self.content()
        if not self.admitted():
            return
        route = getattr(self, self.path.removeprefix("/").replace("/", "_"), None)
        if self.path.startswith("/api/blobs/"):
            self.blob(self.path.rpartition("/")[2], content)
        elif route:
            route(json.loads(content))
        else:
            self.send_error(404)

    def content(self):
        if "Transfer-Encoding" not in self.headers:
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        pieces = []
        while size := int(self.rfile.readline().strip() or b"0", 16):
            pieces.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(pieces)

    def admitted(self):
        given = self.headers.get("Authorization")
        if self.script.token and given != f"Bearer {self.script.token}":
            self.answer({"error": f"unauthorized: {given}"}, 401)
            return False
        return True

    def capabilities(self, body):
        capabilities = self.script.models.get(tagged(body["model"]))
        if capabilities is None:
            self.answer({"error": f"model '{body['model']}' not found"}, 404)
        return capabilities

    def api_show(self, body):
        if (capabilities := self.capabilities(body)) is not None:
            about = {"general.parameter_count": self.script.parameters}
            self.answer({"capabilities": capabilities, "model_info": about})

    def api_pull(self, body):
        name = tagged(body["model"])
        self.script.pulls.append(name)
        self.line({"status": "pulling manifest"})
        for step in self.script.manifest_steps:
            self.act(step)
        if self.script.library is None:
            self.line({"error": "pull model manifest: dial tcp: no such host"})
        elif name not in self.script.library:
            self.line({"error": "pull model manifest: file does not exist"})
        else:
            layer = {"status": "pulling", "digest": "sha256:1", "total": 500_000_000}
            self.line(layer | {"completed": 250_000_000})
            if all(self.act(step) for step in self.script.pull_steps):
                self.line(layer | {"completed": 500_000_000})
                self.script.models[name] = self.script.library[name]
                self.line({"status": "success"})
        self.chunk(b"")

    def blob(self, digest, content):
        if digest != f"sha256:{hashlib.sha256(content).hexdigest()}":
            self.answer({"error": "digest mismatch"}, 400)
        else:
            self.script.blobs[digest] = content
            self.answer({}, 201)

    def api_create(self, body):
        self.script.creations.append(body)
        has_blobs = set(body.get("files", {}).values()) <= set(self.script.blobs)
        if has_blobs and ("files" in body or body["from"] in self.script.models):
            self.script.models[tagged(body["model"])] = ["completion"]
            self.line({"status": "success"})
        else:
            self.line({"error": "blob not found"})
        self.chunk(b"")

    def api_chat(self, body):
        if (capabilities := self.capabilities(body)) is None:
            return
        for key, capability in (("think", "thinking"), ("tools", "tools")):
            if body.get(key) and capability not in capabilities:
                self.answer({"error": f"{body['model']} does not support {capability}"}, 400)
                return
        request = Received(body, dict(self.headers))
        try:
            self.play(self.script.steps_for(request), request)
        except OSError:
            request.hung_up = True
        finally:
            request.closed_at = time.monotonic()
            request.closed.set()

    def play(self, steps, request):
        options = request.body.get("options", {})
        tokens, reason = 0, "stop"
        for step in steps:
            if isinstance(step, str | Thinking | ToolCall):
                if tokens == options.get("num_predict"):
                    reason = "length"
                    break
                tokens += 1
                self.line(_line(step))
            elif not self.act(step):
                if self.streaming and not isinstance(step, Crash):
                    self.chunk(b"")
                return
        self.line(
            {
                "message": {"role": "assistant", "content": ""},
                "done": True,
                "done_reason": reason,
                "prompt_eval_count": len(request.prompt) // 4 + 1,
                "prompt_eval_duration": 2_000_000,
                "eval_count": tokens,
                "eval_duration": tokens * 1_000_000,
            }
        )
        with suppress(OSError):
            self.chunk(b"")

    def act(self, step):
        """Carry out a step that is not model output, and say whether the stream goes on."""
        match step:
            case bytes():
                self.chunk(step)
            case Wait(seconds):
                self.hold(threading.Event(), seconds)
            case Gate():
                step.reached.set()
                self.hold(step.released, math.inf)
            case Error(message, 200):
                self.line({"error": message})
            case Error(message, status):
                self.answer({"error": message}, status)
            case NoDone():
                self.start_stream()
        return isinstance(step, bytes | Wait | Gate)

    def hold(self, released, seconds):
        """Wait, and notice a client that leaves meanwhile."""
        end = time.monotonic() + seconds
        # select() cannot watch the high descriptors that hundreds of clients bring.
        watcher = select.poll()
        watcher.register(self.connection, select.POLLIN)
        while (left := end - time.monotonic()) > 0 and not released.wait(min(left, 0.02)):
            if watcher.poll(0):
                raise ConnectionResetError

    def answer(self, body, status=200):
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(content)

    def start_stream(self):
        if not self.streaming:
            self.streaming = True
            self.send_response(200)
            self.send_header("Transfer-Encoding", "chunked")
            self.send_header("Connection", "close")
            self.end_headers()

    def line(self, body):
        self.chunk(json.dumps(body, ensure_ascii=False).encode() + b"\n")

    def chunk(self, content):
        self.start_stream()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(content), content))


def _line(step):
    text = step if isinstance(step, str) else ""
    line = {"message": {"role": "assistant", "content": text}, "done": False}
    match step:
        case Thinking(thinking):
            line["message"]["thinking"] = thinking
        case ToolCall(name, arguments):
            line["message"]["tool_calls"] = [{"function": {"name": name, "arguments": arguments}}]
    return line
