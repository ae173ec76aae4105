"""The documented nginx configuration, in front of two scripted servers."""

import pytest

from callbacks.engine.text import UserError
from callbacks.ollama import OllamaModel
from tests.support.nginx import PROGRAM, nginx
from tests.support.scripted_ollama import MODEL, Gate, ScriptedOllama
from tests.support.visitors import Visitor

pytestmark = pytest.mark.skipif(not PROGRAM, reason="nginx is not installed")


@pytest.fixture(autouse=True)
def servers(ollama, monkeypatch, tmp_path):
    with ScriptedOllama() as second, nginx(tmp_path, ollama.port, second.port) as environment:
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        yield ollama, second


def test_turns_spread_over_both_servers_and_go_on_when_one_stops(servers, share):
    gates = [Gate(), Gate()]
    for server, gate in zip(servers, gates, strict=True):
        server.reply(["Hello", gate, " there."])
        server.respond = lambda _: "Still here."
    link = share(turns_at_once=2)
    visitors = [Visitor(link.address) for _ in servers]
    for visitor in visitors:
        visitor.join("message", "submit", "Hi")
    for gate in gates:
        gate.wait_until_reached()
    servers[0].stop()
    gates[1].release()
    ends = [visitor.reload().last for visitor in visitors]
    assert sorted("Hello there." in end for end in ends) == [False, True]
    assert sorted("not answering" in end for end in ends) == [False, True]
    for visitor in visitors * 2:
        assert "Still here." in visitor.fire("retry", "click").last


def test_a_wrong_key_is_refused(monkeypatch):
    monkeypatch.setenv("OLLAMA_API_KEY", "wrong")
    with pytest.raises(UserError, match="refused access"):
        OllamaModel(MODEL).load()
