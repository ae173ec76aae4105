import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from callbacks.engine.chat import Chat
from callbacks.engine.events import ApprovalNeeded
from callbacks.engine.language import detect
from callbacks.engine.options import Options
from callbacks.engine.record import Turn
from callbacks.engine.router import route
from callbacks.tools import UserError
from callbacks.tools.shelf import Shelf
from tests.support.scripted_mcp import has_ended
from tests.support.waiting import eventually

SECRETS = [".env", "app/.ENV.local", ".git/config", "id_rsa", "site.pem", ".cursor/mcp.json"]


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "work"
    files = {"notes.txt": "Buy rice.\n", "app/Reunião.md": "Pauta\nA reunião é às 9h.\n"}
    for name, text in (files | dict.fromkeys([*SECRETS, "../outside.txt"], "hunter2")).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    (root / "link.txt").symlink_to(tmp_path / "outside.txt")
    (root / "up").symlink_to(tmp_path)
    (root / "innocent.txt").symlink_to(root / ".env")
    (root / "loop").symlink_to(root / "loop")
    return root


@pytest.fixture
def use(root, call):
    tools = {tool.name: tool for tool in Shelf(workspace=root).all()}
    return lambda name, *arguments, **context: call(tools[name], *arguments, **context).text


@pytest.fixture
def chat(root, ollama):
    ollama.respond = lambda _: "That is all."
    return Chat(ollama.model(), Shelf(workspace=root).enabled(), Options(can_approve=True))


def approvals(events):
    return (event.call for event in events if isinstance(event, ApprovalNeeded))


def test_there_are_none_without_a_folder(tmp_path):
    assert all(tool.source == "builtin" for tool in Shelf().all())
    with pytest.raises(UserError, match="not a folder"):
        Shelf(workspace=tmp_path / "typo")


def test_listing_and_searching_skip_secrets_and_links_that_leave(use):
    assert use("list_files") == "There are 2 files in the folder: notes.txt, app/Reunião.md."
    assert use("list_files", "app", language="pt") == "O único arquivo é app/Reunião.md."
    assert use("search_code", "hunter2") == "No file contains “hunter2”."
    assert use("search_code", "REUNIAO") == "app/Reunião.md:2: A reunião é às 9h."


@pytest.mark.parametrize(
    "path",
    [
        *SECRETS,
        "../outside.txt",
        "..\\outside.txt",
        "ABSOLUTE",
        "link.txt",
        "up/new",
        "innocent.txt",
    ],
)
def test_paths_outside_and_secrets_are_refused(use, root, path):
    path = path.replace("ABSOLUTE", str(root.parent / "outside.txt"))
    for arguments in [("read_file", path), ("write_file", path, "x"), ("list_files", path)]:
        with pytest.raises(UserError, match=r"not inside|may hold secrets"):
            use(*arguments)
    assert (root.parent / "outside.txt").read_text() == (root / ".env").read_text() == "hunter2"


def test_keys_and_configured_secrets_are_kept_under_any_name(root, call, home):
    (root / "backup").write_text("-----BEGIN OPENSSH PRIVATE KEY-----\nb3BlbnNzaC1rZXk")
    server = {"command": "x", "disabled": True, "env": {"TOKEN": "hunter2"}}
    (root / "mine.json").write_text(json.dumps({"a": server}))
    tools = {tool.name: tool for tool in Shelf(workspace=root, mcp=root / "mine.json").all()}
    assert '"TOKEN": "[secret]"' in call(tools["read_file"], "mine.json").text
    around_data = {tool.name: tool for tool in Shelf(workspace=home.parent).all()}
    for tool, *arguments in [
        (tools["read_file"], "backup"),
        (tools["write_file"], "mine.json", "{}"),
        (around_data["write_file"], f"{home.name}/mcp-servers.json", "{}"),
    ]:
        with pytest.raises(UserError, match="may hold secrets"):
            call(tool, *arguments)


def test_a_file_is_found_as_people_name_it(use, root):
    for name in ("reuniao.md", "Reunião", str(root / "app/Reunião.md")):
        assert use("read_file", name).startswith("Pauta")
    with pytest.raises(UserError, match=r"closest are: notes\.txt"):
        use("read_file", "note.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Pão", "Não esqueça: reunião às 9h, “sala três”."])
def test_text_is_read_however_it_was_saved(use, root, text, encoding):
    (root / "a.txt").write_text(text, encoding=encoding)
    assert use("read_file", "a.txt") == text


def test_what_is_not_text_is_refused(use, root):
    (root / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0" + bytes(range(256)))
    os.mkfifo(root / "pipe")
    for name in ("photo.png", "pipe", "app"):
        with pytest.raises(UserError, match="not a text file"):
            use("read_file", name)


def test_long_output_is_cut_visibly(use, root):
    (root / "long.txt").write_text("line\n" * 5000)
    for number in range(250):
        (root / f"{number}.txt").touch()
    assert "[Cut: 5000 characters" in use("read_file", "long.txt")
    assert use("search_code", "line").startswith("[Cut")
    assert use("list_files").startswith("[Cut")
    output = use("run_command", "cat long.txt; echo summary; exit 3")
    assert output.startswith("The command failed with status 3.\nline")
    assert "[Cut: 5008 characters" in output and output.endswith("summary")


@pytest.mark.parametrize("allow", [True, False])
def test_a_write_shows_its_diff_and_waits(chat, ollama, root, allow):
    ollama.reply("${write_file('notes.txt', 'Buy beans.')}")
    for call in approvals(chat.stream("Save a note: buy beans")):
        assert (root / "notes.txt").read_text() == "Buy rice.\n"
        chat.decide(call.number, allow)
    assert chat.turns[-1].calls[0].preview.endswith("-Buy rice.\n+Buy beans.")
    assert (root / "notes.txt").read_text() == ("Buy beans." if allow else "Buy rice.\n")


def test_an_edit_made_while_the_approval_waits_is_not_lost(chat, ollama, root):
    ollama.reply("${write_file('notes.txt', 'Buy beans.')}")
    for call in approvals(chat.stream("Save a note: buy beans")):
        (root / "notes.txt").write_text("Mine.")
        chat.decide(call.number, True)
    assert "changed while" in chat.turns[-1].calls[0].result
    assert (root / "notes.txt").read_text() == "Mine."


def test_a_write_makes_folders_and_keeps_mode_and_line_ends(use, root):
    use("write_file", "new/deep/a.txt", "olá")
    assert (root / "new/deep/a.txt").read_text("utf-8") == "olá"
    (root / "go.bat").write_bytes(b"a\r\n")
    (root / "go.bat").chmod(0o750)
    use("write_file", "go.bat", "b\nc\n")
    assert (root / "go.bat").read_bytes() == b"b\r\nc\r\n"
    assert (root / "go.bat").stat().st_mode & 0o777 == 0o750


def test_a_command_is_shown_whole_and_a_retry_does_not_repeat_it(chat, ollama, root):
    placeholder = "${run_command('echo x >> count')}"
    ollama.reply(placeholder)
    for call in approvals(chat.stream("Run echo x >> count")):
        assert call.preview == f"{root}$ echo x >> count"
        chat.decide(call.number, True)
    ollama.reply(placeholder)
    assert not list(approvals(chat.retry()))
    assert (root / "count").read_text() == "x\n"


def test_a_search_of_the_web_asks_once_a_file_was_read(chat, ollama):
    ollama.reply("${read_file('notes.txt')}", "${search_web('Buy rice')}")
    for call in approvals(chat.stream("Read notes.txt and search the web for it")):
        chat.decide(call.number, False)
    assert [call.status for call in chat.turns[-1].calls] == ["done", "denied"]


def test_a_command_gets_no_input_and_no_secrets(use, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hunter2")
    assert use("run_command", 'cat; echo "[$HF_TOKEN]"') == "The command succeeded.\n[]"


def test_stop_ends_everything_that_a_command_started(use, root):
    stop, file = threading.Event(), root / "pid"
    command = "trap '' TERM; sleep 600 & echo $! > pid; wait"
    with ThreadPoolExecutor() as pool:
        running = pool.submit(use, "run_command", command, cancelled=stop)
        pid = int(eventually(lambda: file.exists() and file.read_text()))
        stop.set()
    assert "stopped before it finished" in str(running.exception())
    eventually(lambda: has_ended(pid))


def test_a_command_has_a_time_limit(use, monkeypatch):
    monkeypatch.setattr("callbacks.tools.workspace.commands.MAX_SECONDS", 0.2)
    with pytest.raises(UserError, match=r"limit is 0\.2 s"):
        use("run_command", "sleep 600")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("explain main.go", "read_file"),
        ("o que tem no arquivo compras.txt", "read_file"),
        ("Write 'buy milk' to todo.txt", "write_file"),
        ("me mostra o arquivo gastos.csv", "read_file"),
        ("salva isso em a.txt", "write_file"),
        ("where is parse_args called?", "search_code"),
        ("what files are here", "list_files"),
        ("How much is 18 times 4?", "calculate"),
    ],
)
def test_the_model_is_pointed_to_the_right_tool(root, question, expected):
    turn = Turn(question=question, language=detect(question, "en"))
    assert route(Shelf(workspace=root).enabled(), [], turn).likely[0].name == expected
