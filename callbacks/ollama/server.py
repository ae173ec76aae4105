"""Finds an Ollama server, or starts one that ends with the app."""

import os
import shutil
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

from callbacks.addresses import LOOPBACK, free_port
from callbacks.engine.text import Text, UserError
from callbacks.guardian import guarded
from callbacks.ollama.connection import CONNECT_SECONDS, Connection
from callbacks.ollama.host import USUAL_PORT, Host, named_host
from callbacks.ollama.install import install_ollama
from callbacks.ollama.locking import alone
from callbacks.ollama.progress import Report
from callbacks.paths import data_folder

USUAL_HOST = f":{USUAL_PORT}"
START_SECONDS = 120
STARTING = Text("Starting Ollama…", "Iniciando o Ollama…")


def answers(host: Host) -> bool:
    try:
        return "version" in Connection(host, CONNECT_SECONDS).fetch("/api/version")
    except UserError:
        return False


class Server:
    """A server of ours listens on a port of its own, so that it never blocks the user's Ollama.

    The port is kept in the data folder: a second copy of the app shares the server through it.
    """

    def __init__(self) -> None:
        self._private: Host | None = None
        self._guardian: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def connect(self, report: Report) -> Host:
        if self._private and not self.has_died():
            return self._private
        self.stop()
        self._private = None
        host = Host.parse(named_host() or USUAL_HOST)
        if named_host():
            Connection(host).fetch("/api/version")
        elif not answers(host):
            folder = data_folder() / "ollama"
            with alone(folder / "server.lock", report):
                host = self._private = self._join_or_start(folder, report)
        return host

    def has_died(self) -> bool:
        """Only ever true of a server that the app started."""
        if process := self._guardian:
            return process.poll() is not None
        return self._private is not None and not answers(self._private)

    @property
    def threads(self) -> int | None:
        """Ollama counts the machine's cores, and crawls if it may use only some of them."""
        if self._private and hasattr(os, "sched_getaffinity"):
            allowed = len(os.sched_getaffinity(0))
            if allowed < (os.cpu_count() or 0):
                return allowed
        return None

    def stop(self) -> None:
        with self._lock:
            process, self._guardian = self._guardian, None
            if process:
                process.communicate()

    def _join_or_start(self, folder: Path, report: Report) -> Host:
        port_file, port = folder / "port", 0
        with suppress(OSError, ValueError):
            port = int(port_file.read_text())
        if port and answers(host := Host.parse(f":{port}")):
            return host
        port = free_port(LOOPBACK, port)
        host = Host.parse(f":{port}")
        self._start(host, folder, report)
        port_file.write_text(str(port))
        return host

    def _start(self, host: Host, folder: Path, report: Report) -> None:
        # Pruning at start would throw away an interrupted download.
        settings = {"OLLAMA_HOST": host.url, "OLLAMA_NO_CLOUD": "1", "OLLAMA_NOPRUNE": "1"}
        # On a processor, flash attention makes a long prompt much slower to read and answer.
        settings["OLLAMA_FLASH_ATTENTION"] = os.environ.get("OLLAMA_FLASH_ATTENTION", "0")
        program: str | Path | None = shutil.which("ollama")
        if not program:
            program, environment = install_ollama(folder, report)
            settings |= environment
        report(STARTING)
        log = folder / "server.log"
        with log.open("wb") as output:
            process = self._guardian = subprocess.Popen(
                guarded([str(program), "serve"]),
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                cwd=folder,
                env=os.environ | settings,
                start_new_session=True,
            )
        deadline = time.monotonic() + START_SECONDS
        while not answers(host):
            if process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise UserError(
                    f"Ollama ({program}) did not start; {log} says why. "
                    "Try again, or install the latest Ollama from ollama.com.",
                    f"O Ollama ({program}) não iniciou; o motivo está em {log}. "
                    "Tente de novo, ou instale a versão mais recente a partir de ollama.com.",
                )
            report(STARTING)
            time.sleep(0.05)
