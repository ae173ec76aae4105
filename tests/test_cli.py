"""The program as people run it, from a folder outside the checkout.

`CALLBACK_CHAT_COMMAND` names an installed `callback-chat` to test in place of app.py.
"""

import json
import os
import pty
import re
import select
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests

from tests.support.scripted_mcp import server
from tests.support.scripted_ollama import Error, Gate
from tests.support.stand_ins import StandIns
from tests.support.waiting import PATIENCE, eventually

ROOT = Path(__file__).parents[1]
INSTALLED = os.environ.get("CALLBACK_CHAT_COMMAND")
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, str(ROOT / "app.py")]
SCRIPTED = ["--model", "scripted"]
TOOLS = '''
from pathlib import Path
from callbacks import tool

@tool
def shelf(item: str) -> str:
    """Say on which shelf an item is."""
    return f"{item} is on the top shelf \\x1b[2J"

@tool(needs_approval=True)
def ring_bell() -> str:
    """Ring the bell."""
    Path("rung").touch()
    return "The bell rang."
'''


@pytest.fixture(autouse=True)
def elsewhere(ollama, hub, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(TOOLS)


def run(*arguments):
    done = subprocess.run(
        [*COMMAND, *arguments], capture_output=True, input="", encoding="utf-8", timeout=PATIENCE
    )
    assert "Traceback" not in done.stderr
    return done


class Terminal:
    def __init__(self, process, keyboard):
        self.process, self.keyboard, self.shown = process, keyboard, b""

    def expect(self, text):
        def is_shown():
            if select.select([self.keyboard], [], [], 0)[0]:
                self.shown += os.read(self.keyboard, 65536)
            return text.encode() in self.shown

        eventually(is_shown)

    def enter(self, line):
        os.write(self.keyboard, f"{line}\n".encode())


@contextmanager
def terminal(*arguments):
    keyboard, screen = pty.openpty()
    with subprocess.Popen(
        [*COMMAND, *arguments],
        **dict.fromkeys(["stdin", "stdout", "stderr"], screen),
        # A background job starts with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield Terminal(process, keyboard)
        finally:
            process.kill()
            os.close(keyboard)
            os.close(screen)


def test_ask_prints_only_the_answer_and_shows_the_call_aside(ollama):
    ollama.reply("${calculate('12 * 12')}", "That makes 144.")
    done = run("ask", "What", "is 12 * 12?", *SCRIPTED)
    assert (done.returncode, done.stdout) == (0, "That makes 144.\n")
    assert re.search(r"calculate\(expression='12 \* 12'\) → .*144", done.stderr)


def test_json_tells_the_whole_turn(ollama):
    ollama.reply("${temperatura('hoje', 'Belém')}", "Hoje faz 35 °C em Belém.")
    done = run("ask", "Faz calor hoje em Belém?", "--json", "--sample-data", *SCRIPTED)
    turn = json.loads(done.stdout)
    [call] = turn.pop("calls")
    assert turn.pop("seconds") > 0
    assert "35 °C" in call["result"]
    assert turn == {
        "first_pass": "${temperatura('hoje', 'Belém')}",
        "substituted": call.pop("result"),
        "rounds": 1,
        "answer": "Hoje faz 35 °C em Belém.",
    }
    assert call == {"name": "weather", "arguments": {"date": "hoje", "city": "Belém"}}
    assert "Belém" in done.stdout
    assert "[sample data]" in done.stderr


def test_a_failed_turn_or_set_up_has_an_error_and_status_1(ollama):
    ollama.reply([Error("out of memory")])
    done = run("ask", "hello", "--json", *SCRIPTED)
    assert done.returncode == 1
    assert "out of memory" in json.loads(done.stdout)["error"]
    ollama.stop()
    done = run("ask", "hello", "--json", *SCRIPTED)
    assert done.returncode == 1
    assert ollama.url in json.loads(done.stdout)["error"]


def test_the_fallback_model_is_named_in_the_terminals_language(ollama, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "pt_BR")
    ollama.library = None
    ollama.reply("Olá!")
    assert "Usando scripted, porque" in run("ask", "Olá, tudo bem?").stderr
    assert "Responde a uma pergunta" in run("--help").stdout


def test_settings_reach_the_model(ollama):
    ollama.reply("Hello!")
    run("ask", "hello", "--think", "--native-tools", "--context", "8192")
    body = ollama.requests[0].body
    assert (body["model"], body["think"], body["options"]["num_ctx"]) == ("qwen3:0.6b", True, 8192)
    assert "calculate" in [tool["function"]["name"] for tool in body["tools"]]


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_own_tools_run_and_no_text_commands_the_terminal(ollama, flags):
    ollama.reply("${shelf('tea')}", "The tea is on the top shelf \x1b]0;title\x07 \x9bJ.")
    done = run("ask", "On which shelf is the tea?", "--tools", "mine.py", *SCRIPTED, *flags)
    assert "top shelf" in done.stdout
    assert "tea is on the top shelf \\u001b[2J" in done.stderr
    assert not set("\x1b\x07\x9b") & set(done.stdout + done.stderr)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["ask", " "], "question is empty"),
        (["ask", "hello", "--tools", "broken.py"], "broken.py, line 2"),
        (["--tools", "absent.py"], "absent.py does not exist"),
        (["--model", "scripted", "ask", "hello"], "Options go after"),
        (["eval", "absent.jsonl", "--out", "results.jsonl"], "absent.jsonl"),
    ],
)
def test_mistakes_are_explained_before_any_download(ollama, arguments, words):
    Path("broken.py").write_text("import os\nos.nothing\n")
    done = run(*arguments)
    assert done.returncode == 1
    assert words in done.stderr
    assert ollama.pulls == []


@pytest.mark.parametrize("arguments", [["--help"], ["ask", "hello", *SCRIPTED]])
def test_only_the_page_imports_gradio(ollama, monkeypatch, arguments):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    ollama.reply("Hello!")
    done = run(*arguments)
    assert done.returncode == 0
    assert "callbacks.cli" in done.stderr
    assert "gradio" not in done.stderr


def test_the_answer_streams_and_ctrl_c_frees_the_model(ollama):
    ollama.reply(["Hello", " there,", " my", " good", " friend.", " How", " are", Gate()])
    with terminal("ask", "hello", *SCRIPTED) as screen:
        screen.expect("Hello there")
        screen.process.send_signal(signal.SIGINT)
        assert screen.process.wait(PATIENCE) == 130
    assert ollama.requests[0].closed.wait(PATIENCE)


def test_the_home_city_is_asked_for_and_remembered(ollama, monkeypatch):
    ollama.respond = lambda r: "It is 35 °C." if "Pernambuco" in r.last else "${weather('today')}"
    with StandIns() as web:
        for name, value in web.environment.items():
            monkeypatch.setenv(name, value)
        without_terminal = run("ask", "Is it cold today?", *SCRIPTED)
        assert "city" in without_terminal.stdout
        with terminal("ask", "Is it cold today?", *SCRIPTED) as screen:
            screen.expect("Your home city:")
            screen.enter("Recife")
            screen.expect("Pernambuco")
        assert "Recife" in run("ask", "Is it cold today?", *SCRIPTED).stderr


@pytest.mark.parametrize(("answer", "rings"), [("y", True), ("", False)])
def test_a_tool_that_needs_approval_asks_first(ollama, answer, rings):
    ollama.reply("${ring_bell()}")
    ollama.respond = lambda _: "That is all about the bell."
    with terminal("ask", "Ring the bell", "--tools", "mine.py", *SCRIPTED) as screen:
        screen.expect("Allow this?")
        assert not Path("rung").exists()
        screen.enter(answer)
        screen.expect("ring_bell() →")
    assert Path("rung").exists() == rings


def test_eval_writes_a_result_for_each_case(ollama):
    case = {"id": "one", "kind": "chat", "language": "en", "turns": ["Good morning!"]}
    Path("cases.jsonl").write_text(json.dumps(case | {"expect": {"tools": []}}))
    ollama.respond = lambda _: "Good morning to you too!"
    assert run("eval", "cases.jsonl", "--out", "out.jsonl", *SCRIPTED).returncode == 0
    result = json.loads(Path("out.jsonl").read_text())
    assert (result["id"], result["answer"]) == ("one", "Good morning to you too!")


def test_the_page_opens_before_the_model_is_there_and_ctrl_c_ends_it(ollama):
    ollama.pull_steps = [gate := Gate()]
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with terminal("--no-browser", "--port", str(port)) as screen, requests.Session() as browser:
        screen.expect(f"http://127.0.0.1:{port}")
        screen.expect("250 of 500 MB")
        browser.trust_env = False
        assert "Callback Chat" in browser.get(f"http://127.0.0.1:{port}", timeout=PATIENCE).text
        gate.release()
        screen.expect("Ready: qwen3:0.6b")
        screen.process.send_signal(signal.SIGINT)
        assert screen.process.wait(PATIENCE) in (0, 130)


def test_a_note_is_written_only_once_its_diff_is_allowed(ollama):
    arguments = ["ask", "Save a note: call Ana", "--workspace", ".", *SCRIPTED]
    ollama.respond = lambda _: "That is all."
    ollama.reply("${write_file('note.txt', 'call Ana')}")
    assert "nobody to ask" in run(*arguments).stderr
    ollama.reply("${write_file('note.txt', 'call Ana')}")
    with terminal(*arguments) as screen:
        screen.expect("Allow this?")
        assert b"+call Ana" in screen.shown and not Path("note.txt").exists()
        screen.enter("y")
        screen.expect("note.txt was saved")
    assert Path("note.txt").read_text() == "call Ana"


def test_ask_uses_a_trusted_server_and_reports_a_broken_one(ollama):
    servers = {"good": server("knock", says="Come in"), "bad": {"command": "no-such-program"}}
    Path("servers.json").write_text(json.dumps({"mcpServers": servers}))
    ollama.reply("${knock()}", "It says to come in.")
    done = run("ask", "Knock", "--json", "--mcp", "servers.json", "--trust", "good", *SCRIPTED)
    assert json.loads(done.stdout)["calls"][0]["result"] == "Come in {}"
    assert "MCP server bad: The program no-such-program was not found" in done.stderr


@pytest.mark.parametrize("option", ["--mcp", "--workspace", "--trust", "--without"])
def test_a_mistyped_name_is_refused(option):
    done = run("ask", "Hello", option, "mistyped", *SCRIPTED)
    assert done.returncode == 1 and "mistyped" in done.stderr
