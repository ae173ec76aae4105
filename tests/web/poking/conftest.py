import pytest

from callbacks.engine.chat import Chat
from callbacks.engine.options import Options
from callbacks.tools import builtin_tools
from tests.web.sharing.conftest import network, runtime, share

__all__ = ["network", "runtime", "share"]


@pytest.fixture
def chat(ollama):
    """A conversation of two turns, the first with a call."""
    ollama.reply("${get_price('Kindle')}", "O Kindle custa R$ 649,00.", "De nada.")
    chat = Chat(ollama.model(), builtin_tools(), Options(sample_data=True))
    chat.ask("Qual é o preço do Kindle?")
    chat.ask("obrigado")
    return chat
