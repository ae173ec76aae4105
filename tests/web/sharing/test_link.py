"""How a link opens and ends, with a proxy on loopback in place of the tunnel's program."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest
import requests
from gradio import tunneling

from callbacks.web.sharing import Terms
from tests.support.scripted_ollama import Gate
from tests.support.visitors import Visitor
from tests.support.waiting import PATIENCE, eventually, is_listening

APP = """
import sys, pytest
from callbacks.web.sharing.network import Tunnel
from tests.support.visitors import stand_in_for_the_network

stand_in_for_the_network(pytest.MonkeyPatch(), sys.argv[1])
print(Tunnel().open(int(sys.argv[2])), flush=True)
sys.stdin.read()
"""


def test_ending_closes_the_tunnel_the_server_and_a_running_turn(share, ollama):
    ollama.reply([held := Gate(), "Never sent."])
    link = share()
    tunnel = tunneling.CURRENT_TUNNELS[-1]
    program, visitor = tunnel.proc, Visitor(link.address)
    visitor.join("message", "submit", "Hi")
    held.wait_until_reached()
    link.end()
    assert program.poll() is not None
    with pytest.raises(requests.ConnectionError):
        visitor.get("/")
    assert ollama.requests[0].closed.wait(PATIENCE)
    eventually(lambda: not is_listening(tunnel.local_port))


def test_the_tunnel_ends_with_a_killed_app(tmp_path):
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with socket.create_server(("127.0.0.1", 0)) as page:
        command = [sys.executable, "-c", APP, tmp_path, str(page.getsockname()[1])]
        with subprocess.Popen(command, cwd=Path(__file__).parents[3], text=True, **pipes) as app:
            port = int(app.stdout.readline().rpartition(":")[2])
            assert is_listening(port)
            app.kill()
        eventually(lambda: not is_listening(port))


def test_a_link_ends_when_its_time_is_up(share):
    link = share(terms=Terms(wifi=True))
    assert 7100 < link.seconds_left <= 7200
    port = int(link.address.rpartition(":")[2])
    link.last_for(0.01)
    eventually(lambda: not is_listening(port))
    assert "time is up" in link.reason.en


def test_a_link_ends_when_its_tunnel_dies(share):
    link = share()
    tunneling.CURRENT_TUNNELS[-1].proc.terminate()
    eventually(lambda: link.stage == "ended")
    assert "tunnel closed" in link.reason.en


@pytest.mark.parametrize(
    ("mood", "seconds", "cause"),
    [
        ("refused", PATIENCE, "connection refused"),
        ("silent", 1, "no answer"),
        ("crashed", PATIENCE, "program stopped"),
    ],
)
def test_a_tunnel_that_fails_or_hangs_is_explained(share, monkeypatch, mood, seconds, cause):
    monkeypatch.setenv("TUNNEL_MOOD", mood)
    monkeypatch.setattr("callbacks.web.sharing.network.OPENING_SECONDS", seconds)
    link = share()
    assert cause in link.reason.en
    assert "Wi-Fi" in link.reason.en
    tunnel = tunneling.CURRENT_TUNNELS[-1]
    assert tunnel.proc is None
    eventually(lambda: not is_listening(tunnel.local_port))
