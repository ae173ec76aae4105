"""A program that runs the command in its arguments for as long as its own input stays open.

The system closes that pipe however the app ends, SIGKILL included, so no signal handler is needed.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

GRACE_SECONDS = 3


def guard(command: list[str]) -> None:
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    over = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: over.set())

    def watch_app() -> None:
        os.read(sys.stdin.fileno(), 1)
        over.set()

    threading.Thread(target=watch_app, daemon=True).start()
    while child.poll() is None and not over.wait(0.1):
        pass

    # Ollama's runners hold the model's memory, and outlive a server that crashed.
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(child.pid)], check=False)
    else:
        child.terminate()
        with suppress(subprocess.TimeoutExpired):
            child.wait(GRACE_SECONDS)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
    child.wait()


if __name__ == "__main__":
    guard(sys.argv[1:])
