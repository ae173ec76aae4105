import pytest

from callbacks.ollama import Runtime


@pytest.fixture
def start(hub, monkeypatch):
    """`start(name)` gives a started `Runtime`, closed after the test."""
    monkeypatch.setattr("callbacks.ollama.runtime.WATCH_SECONDS", 0.02)
    runtimes = []

    def start_runtime(name=None, warm=None):
        runtimes.append(Runtime(name))
        runtimes[-1].start(warm)
        return runtimes[-1]

    yield start_runtime
    for runtime in runtimes:
        runtime.close()
