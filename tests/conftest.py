import pytest
from hypothesis import HealthCheck, settings

from tests.support.scripted_ollama import ScriptedOllama

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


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
