import pytest

from callbacks import Options, builtin_tools
from callbacks.engine.chat import Chat


@pytest.fixture
def new_chat(ollama):
    """A chat on the scripted Ollama with sample data, the built-in tools and any others."""

    def make(*tools, builtin=True, **options):
        every_tool = [*(builtin_tools() if builtin else ()), *tools]
        return Chat(ollama.model(), every_tool, Options(**{"sample_data": True} | options))

    return make


@pytest.fixture
def chat(new_chat):
    return new_chat()
