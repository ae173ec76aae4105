"""A visitor without a browser, who speaks the page's own protocol, and a link with no tunnel."""

import json
import secrets
import sys
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import requests

from tests.support.waiting import PATIENCE


def stand_in_for_the_network(patch, folder):
    """Gradio's own tunnel code then runs a proxy on loopback, and the Wi-Fi is loopback too."""
    program = Path(folder) / "frpc"
    source = Path(__file__).with_name("tunnel_program.py")
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -I -S "{source}" "$@"\n')
    program.chmod(0o700)
    patch.setattr("gradio.tunneling.BINARY_PATH", str(program))
    patch.setattr("gradio.networking.GRADIO_SHARE_SERVER_ADDRESS", "127.0.0.1:1")
    patch.setattr("callbacks.web.sharing.network.local_address", lambda: "127.0.0.1")


@dataclass
class Outcome:
    status: int = 200
    notices: list = field(default_factory=list)
    """Passing messages, and the reason for a refusal."""
    received: str = ""
    """Everything that the server sent."""
    log: list = field(default_factory=list)
    """The chat's HTML at the end, an item for each turn."""
    succeeded: bool = False

    @property
    def last(self):
        return self.log[-1] if self.log else ""


class Visitor:
    def __init__(self, address, language="en", patience=PATIENCE):
        self.address = address.rstrip("/")
        self.patience = patience
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.headers["Accept-Language"] = language
        self.tab = secrets.token_hex(6)
        self.page = self.get("/")
        self._config = None

    def get(self, path, **settings):
        return self.http.get(self.address + path, timeout=self.patience, **settings)

    def post(self, path, **settings):
        return self.http.post(self.address + path, timeout=self.patience, **settings)

    def listener(self, element, event):
        self._config = self._config or self.get("/config").json()
        ids = {c["props"].get("elem_id"): c["id"] for c in self._config["components"]}
        for listener in self._config["dependencies"]:
            fired = listener["targets"]
            if listener["backend_fn"] and (
                any(name == "load" for _, name in fired) and ids[element] in listener["outputs"]
                if event == "load"
                else [ids[element], event] in fired
            ):
                return listener, ids["log"]
        raise LookupError(f"Nothing listens to {event} on {element}")

    def join(self, element, event, *data):
        body = {"data": data, "fn_index": self.listener(element, event)[0]["id"]}
        return self.post("/gradio_api/queue/join", json=body | {"session_hash": self.tab})

    @contextmanager
    def stream(self):
        """The server's messages. Leaving early is closing the tab."""
        path = f"/gradio_api/queue/data?session_hash={self.tab}"
        with self.get(path, stream=True) as response:
            lines = response.iter_lines(chunk_size=None)
            yield (json.loads(line[5:]) for line in lines if line.startswith(b"data:"))

    def fire(self, element, event, *data):
        joined = self.join(element, event, *data)
        if not joined.ok:
            return Outcome(joined.status_code, [joined.json()["detail"]], joined.text)
        listener, log = self.listener(element, event)
        outcome = Outcome()
        with self.stream() as messages:
            for message in messages:
                outcome.received += json.dumps(message, ensure_ascii=False)
                if message["msg"] == "log":
                    outcome.notices.append(message["log"])
                elif message["msg"] == "process_completed":
                    outcome.succeeded = message["success"]
                    if outcome.succeeded and log in listener["outputs"]:
                        shown = message["output"]["data"][listener["outputs"].index(log)]
                        outcome.log = shown if isinstance(shown, list) else []
        return outcome

    def ask(self, question):
        return self.fire("message", "submit", question)

    def reload(self):
        self.tab = secrets.token_hex(6)
        return self.fire("log", "load")

    def clear(self):
        return self.fire("clear", "click")
