"""Starting Ollama, played by a program on PATH, and ending it with the app."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from callbacks.ollama import server
from tests.support.scripted_ollama import ScriptedOllama
from tests.support.waiting import PATIENCE, eventually

ROOT = Path(__file__).parents[2]
# Like the real one it has a runner, whose open port shows that it lives.
PROGRAM = f"""#!{sys.executable}
import os, socket, sys, time
sys.path.insert(0, {str(ROOT)!r})
from tests.support.scripted_ollama import ScriptedOllama
with socket.create_server(("127.0.0.1", 0), backlog=4096) as runner:
    if os.fork() == 0:
        time.sleep(300)
        sys.exit()
    with open(os.environ["STARTS"], "a") as starts:
        print(os.getpid(), runner.getsockname()[1], file=starts)
ScriptedOllama(int(os.environ["OLLAMA_HOST"].rpartition(":")[2])).start()
time.sleep(300)
"""
APP = """
import sys
from callbacks.ollama import Runtime, server
server.USUAL_HOST = sys.argv[1]
runtime = Runtime("scripted")
runtime.start()
print(runtime.ready_model().host.url, flush=True)
sys.stdin.read()
"""


@pytest.fixture
def program(tmp_path, monkeypatch):
    path = tmp_path / "ollama"
    path.write_text(PROGRAM)
    path.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("STARTS", str(tmp_path / "starts"))
    return path


def starts(program):
    """The server's process id and its runner's port, for each start."""
    lines = program.with_name("starts").read_text().splitlines()
    return [tuple(map(int, line.split())) for line in lines]


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(port))) == 0


def test_a_server_at_the_usual_port_is_used_and_left_running(program, start, monkeypatch):
    with ScriptedOllama() as running:
        monkeypatch.setattr(server, "USUAL_HOST", running.url)
        runtime = start("scripted")
        assert runtime.ready_model().host.url == running.url
        runtime.close()
        assert is_open(running.port)
    assert not program.with_name("starts").exists()


def test_a_server_that_dies_loses_its_runner_and_is_started_again(program, start):
    runtime = start("scripted")
    first = runtime.ready_model()
    [(process_id, runner)] = starts(program)
    os.kill(process_id, signal.SIGKILL)
    eventually(lambda: runtime.model is not first)
    assert runtime.ready_model().host == first.host
    eventually(lambda: not is_open(runner))
    runtime.close()
    assert not server.answers(first.host)


def test_a_second_app_shares_the_server_and_takes_over(program, start):
    first = start("scripted")
    host = first.ready_model().host
    second = start("scripted")
    assert second.ready_model().host == host
    assert len(starts(program)) == 1
    first.close()
    eventually(lambda: server.answers(host))
    assert len(starts(program)) == 2


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_the_server_ends_with_the_app(program, ending):
    command = [sys.executable, "-c", APP, server.USUAL_HOST]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as app:
        port = app.stdout.readline().rpartition(":")[2]
        [(_, runner)] = starts(program)
        assert is_open(port)
        assert is_open(runner)
        app.send_signal(getattr(signal, ending))
        app.stdin.close()
        app.wait(PATIENCE)
    eventually(lambda: not is_open(port) and not is_open(runner))


def test_a_program_that_does_not_start_is_explained(program, start, home):
    program.write_text("#!/bin/sh\necho illegal instruction; exit 1")
    status = start("scripted").wait()
    assert status.stage == "failed"
    assert "server.log" in status.text.en
    assert "illegal instruction" in (home / "ollama/server.log").read_text()


def test_a_failed_installation_is_explained(program, start, monkeypatch, tmp_path):
    program.unlink()
    monkeypatch.setattr("callbacks.ollama.install.CHANNEL", (tmp_path / "no-channel").as_uri())
    assert "install it from ollama.com" in start("scripted").wait().text.en


@pytest.mark.parametrize(("allowed", "threads"), [(2, 2), (64, None)])
def test_threads_are_limited_only_when_cores_are(program, start, monkeypatch, allowed, threads):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(allowed), raising=False)
    assert start("scripted").ready_model().threads == threads
