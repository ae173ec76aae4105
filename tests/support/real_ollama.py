"""A real Ollama that a benchmark may kill. `OLLAMA_MODELS` says where its models are."""

import os
import signal
import subprocess

from tests.support.waiting import eventually, is_listening


class RealOllama:
    def __init__(self, program, port):
        self.program, self.port = program, port
        self.url = f"http://127.0.0.1:{port}"
        self._process = None

    def start(self):
        assert not is_listening(self.port), f"Port {self.port} is taken"
        settings = {"OLLAMA_HOST": self.url, "OLLAMA_NOPRUNE": "1", "OLLAMA_NO_CLOUD": "1"}
        self._process = subprocess.Popen(
            [self.program, "serve"],
            env=os.environ | settings,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        eventually(lambda: is_listening(self.port))
        return self

    def stop(self):
        process, self._process = self._process, None
        if process:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
