"""Runs a shell command, and ends all that it started."""

import os
import subprocess
import sys
import threading
import time
from typing import IO

from callbacks.engine.text import Language, Text, UserError
from callbacks.engine.tool import Context
from callbacks.guardian import guarded
from callbacks.tools.cutting import MAX_CHARACTERS, gap
from callbacks.tools.secrets import is_secret_name
from callbacks.tools.workspace.folder import Folder

MAX_SECONDS = 120
_KEPT_AT_EACH_END = MAX_CHARACTERS // 2


def run(folder: Folder, command: str, context: Context) -> str:
    shell = ["cmd", "/c"] if sys.platform == "win32" else ["/bin/sh", "-c"]
    environment = {name: value for name, value in os.environ.items() if not is_secret_name(name)}
    process = subprocess.Popen(
        guarded([*shell, command]),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=folder.root,
        env=environment | {"NO_COLOR": "1"},
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    )
    assert process.stdin and process.stdout
    output = _Output(process.stdout)
    deadline = time.monotonic() + MAX_SECONDS
    with process.stdin:  # Closing it has the guardian end the command.
        while process.poll() is None and time.monotonic() < deadline:
            if context.cancelled.wait(0.02):
                break
        has_ended = process.poll() is not None
    status = process.wait()
    text = folder.hide(output.text(context.language))
    if not has_ended:
        raise UserError(
            f"The command was stopped before it finished. The limit is {MAX_SECONDS} s.\n{text}",
            f"O comando foi interrompido antes do fim. O limite é {MAX_SECONDS} s.\n{text}",
        )
    verdict = (
        Text(f"The command failed with status {status}.", f"O comando falhou com código {status}.")
        if status
        else Text("The command succeeded.", "O comando deu certo.")
    )
    return f"{verdict.of(context.language)}\n{text}".strip()


class _Output:
    """The start and the end, where tests and linters put their summary."""

    def __init__(self, stream: IO[str]) -> None:
        self._head, self._tail, self._length = "", "", 0
        self._reader = threading.Thread(target=self._read, args=[stream], daemon=True)
        self._reader.start()

    def text(self, language: Language) -> str:
        self._reader.join(5)  # A daemon that left the process group may hold the pipe open.
        missing = self._length - len(self._head) - len(self._tail)
        return self._head + (gap(missing, language) if missing else "") + self._tail

    def _read(self, stream: IO[str]) -> None:
        with stream:
            self._head = stream.read(_KEPT_AT_EACH_END)
            self._length = len(self._head)
            while chunk := stream.read(_KEPT_AT_EACH_END):
                self._tail = (self._tail + chunk)[-_KEPT_AT_EACH_END:]
                self._length += len(chunk)
