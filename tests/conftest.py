import os
import socket

import platformdirs
import pytest
from hypothesis import HealthCheck, settings

from callbacks.ollama import Runtime
from tests.support.scripted_hub import ScriptedHub
from tests.support.scripted_ollama import ScriptedOllama

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def usual_port():
    """A port that refuses connections stands for 11434, where the developer's Ollama may be."""
    with socket.socket() as reserved, pytest.MonkeyPatch.context() as patch:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        patch.setattr("callbacks.ollama.server.USUAL_HOST", f":{port}")
        yield port


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty data folder, so that no test sees the developer's data or settings."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CALLBACK_CHAT_HOME", str(folder))
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.delenv("OLLAMA_HOST", raising=False)
    monkeypatch.delenv("OLLAMA_API_KEY", raising=False)
    return folder


@pytest.fixture
def ollama(home, monkeypatch):
    """A scripted Ollama, which `OLLAMA_HOST` names."""
    with ScriptedOllama() as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        yield server


@pytest.fixture
def hub(monkeypatch):
    """A scripted Hugging Face, which `HF_ENDPOINT` names."""
    with ScriptedHub() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.delenv("HF_TOKEN", raising=False)
        yield server


@pytest.fixture(scope="module")
def real_model():
    """A small model on real Ollama, set up as the app does it and cached between runs."""
    cache = platformdirs.user_cache_path("callback-chat-tests")
    with Runtime("HuggingFaceTB/SmolLM2-360M-Instruct") as runtime:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("CALLBACK_CHAT_HOME", str(cache))
            patch.setenv("OLLAMA_MODELS", str(cache / "models"))
            patch.delenv("OLLAMA_HOST", raising=False)
            runtime.start()
            status = runtime.wait()
        if runtime.model is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(status.text.en)
        yield runtime.model
