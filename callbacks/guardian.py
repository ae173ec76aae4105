"""A program that runs the command in its arguments for as long as its own input stays open.

The system closes that pipe however the app ends, SIGKILL included. Whatever the command started
ends with it. Only the standard library is imported, as it runs outside the package.
"""

import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

GRACE_SECONDS = 2


def guarded(command: list[str], *, pass_input: bool = False) -> list[str]:
    """The command line that runs `command` under guard."""
    return [sys.executable, "-I", "-S", __file__, "pass" if pass_input else "drop", *command]


def _guard(command: list[str], pass_input: bool) -> int:
    over = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: over.set())
    stdin = subprocess.PIPE if pass_input else subprocess.DEVNULL
    child = subprocess.Popen(command, stdin=stdin, start_new_session=True)
    # A queue, so that a child that reads nothing cannot hide the end of the input.
    chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def watch_app() -> None:
        while chunk := os.read(0, 65536):
            chunks.put(chunk)
        chunks.put(b"")
        over.set()

    def feed_child() -> None:
        if child.stdin:
            with suppress(OSError), child.stdin:
                for chunk in iter(chunks.get, b""):
                    child.stdin.write(chunk)
                    child.stdin.flush()

    def watch_child() -> None:
        child.wait()
        over.set()

    jobs: list[Callable[[], None]] = [watch_app, feed_child, watch_child]
    for job in jobs:
        threading.Thread(target=job, daemon=True).start()
    over.wait()

    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(child.pid)], capture_output=True)
    else:
        for ending in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, ending)
            with suppress(subprocess.TimeoutExpired):
                child.wait(GRACE_SECONDS)
    status = child.wait()
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    os._exit(_guard(sys.argv[2:], sys.argv[1] == "pass"))
