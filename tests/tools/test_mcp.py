import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest
import uvicorn
from hypothesis import given
from hypothesis import strategies as st
from mcp.server.mcpserver import MCPServer

from callbacks.engine.chat import Chat
from callbacks.engine.events import ApprovalNeeded
from callbacks.engine.options import Options
from callbacks.tools import UserError
from callbacks.tools.mcp import McpServers
from callbacks.tools.mcp.config import ServerConfig, parse_entries
from callbacks.tools.shelf import Shelf
from tests.support import reference_servers
from tests.support.scripted_mcp import has_ended, server
from tests.support.waiting import PATIENCE, eventually

KEY = "hunter2/very+private"


@pytest.fixture
def start(tmp_path):
    """`start(name=configuration)` gives a shelf whose servers have started or failed."""
    with ExitStack() as stack:

        def open_shelf(trust=(), wait=PATIENCE, **servers):
            file = tmp_path / "servers.json"
            file.write_text(json.dumps({"mcpServers": servers}))
            shelf = stack.enter_context(Shelf(mcp=file if servers else None, trust=trust))
            shelf.mcp.wait(wait)
            return shelf

        yield open_shelf


@pytest.fixture
def turn_on(ollama):
    """One turn in which the model writes these replies. `allow` answers every approval."""

    def run(shelf, *replies, question="Do it", allow=None):
        ollama.reply(*replies)
        ollama.respond = lambda _: "That is all."
        options = Options(sample_data=True, can_approve=allow is not None)
        chat = Chat(ollama.model(), shelf.enabled(), options)
        for event in chat.stream(question):
            if isinstance(event, ApprovalNeeded):
                chat.decide(event.call.number, allow)
        return chat.turns[-1]

    return run


def reference(name, *arguments):
    try:
        if name == "time":
            return reference_servers.time_server()
        return reference_servers.node_server(name, *arguments)
    except reference_servers.UnavailableError as error:
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


def named(shelf):
    return {tool.name: tool for tool in shelf.mcp.tools()}


def pid_in(file):
    return int(eventually(lambda: file.exists() and file.read_text()))


def test_the_time_server_stands_in_for_the_clock(start, turn_on, ollama):
    shelf = start(time=reference("time"), trust=["time"])
    shelf.switch("current_time", False)
    placeholder = "${get_current_time('Asia/Tokyo')}"
    (made,) = turn_on(shelf, placeholder, question="What time is it in Tokyo?").calls
    assert (made.name, made.status) == ("get_current_time", "done")
    assert "+09:00" in made.result
    assert turn_on(shelf, "${get_current_time('Nowhere/Land')}").calls[0].status == "failed"


def test_the_filesystem_server_asks_despite_its_read_only_hint(start, turn_on, tmp_path):
    (tmp_path / "notes.txt").write_text("Buy açaí.", encoding="utf-8")
    shelf = start(files=reference("filesystem", tmp_path))
    hints = {tool.name: tool.read_only_hint for tool in shelf.mcp.statuses()[0].tools}
    assert hints["read_text_file"] and not hints["write_file"]
    assert turn_on(shelf, "${read_text_file('notes.txt')}").calls[0].status == "denied"
    read = turn_on(shelf, "${read_text_file('notes.txt', head='1')}", allow=True).calls[0]
    assert (read.result, read.private) == ("Buy açaí.", True)
    edit = "${edit_file('notes.txt', [{'oldText': 'Buy', 'newText': 'Sell'}])}"
    turn_on(shelf, edit, allow=False)
    assert (tmp_path / "notes.txt").read_text("utf-8") == "Buy açaí."
    turn_on(shelf, edit, allow=True)
    assert (tmp_path / "notes.txt").read_text("utf-8") == "Sell açaí."


def test_the_everything_server(start, call, monkeypatch):
    monkeypatch.setenv("UNRELATED", "not-for-servers")
    monkeypatch.setenv("MINE", KEY)
    env = {"SERVICE": "${env:MINE}", "TZ": "America/Recife"}
    tools = named(start(everything=reference("everything") | {"env": env}))
    assert "5" in call(tools["get_sum"], 2, 3).text
    assert "attachment (image/png)" in call(tools["get_tiny_image"]).text
    assert "temperature" in call(tools["get_structured_content"], "Chicago").text
    assert "demo://" in call(tools["get_resource_links"]).text
    seen = json.loads(call(tools["get_env"]).text)
    assert (seen["SERVICE"], seen["TZ"]) == ("[secret]", "America/Recife")
    assert "UNRELATED" not in seen


def test_http_sends_headers_and_explains_a_refusal(start, call):
    remote = MCPServer("remote")

    @remote.tool()
    def shout(text: str) -> str:
        return f"{text.upper()} {KEY}"

    app = remote.streamable_http_app()

    async def guarded(scope, receive, send):
        if scope["type"] != "http" or f"Bearer {KEY}".encode() in dict(scope["headers"]).values():
            return await app(scope, receive, send)
        await send({"type": "http.response.start", "status": 401})
        return await send({"type": "http.response.body"})

    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        web = uvicorn.Server(uvicorn.Config(guarded, log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=web.run, args=[[listener]], daemon=True)
        thread.start()
        good = {"url": url, "headers": {"Authorization": f"Bearer {KEY}"}}
        shelf = start(good=good, bad={"url": url})
        tool = named(shelf)["shout"]
        assert call(tool, "olá").text == "OLÁ [secret]"
        assert tool.sends_out
        assert "HTTP 401" in shelf.mcp.statuses()[1].reason.en
        web.should_exit = True
        thread.join()
    with pytest.raises(UserError, match="good"):
        call(tool, "again")
    eventually(lambda: shelf.mcp.statuses()[0].state == "failed")


def test_namesakes_are_both_callable_while_a_third_server_hangs(start, turn_on, monkeypatch):
    shelf = start(
        north=server("get-weather", "calculate", says="cold"),
        south=server("get-weather", says="hot"),
        stuck=server(silent=True),
        trust=["north", "south"],
        wait=0,
    )
    eventually(lambda: len(named(shelf)) == 3)
    assert [status.state for status in shelf.mcp.statuses()] == ["ready", "ready", "starting"]
    assert set(named(shelf)) == {"north_get_weather", "north_calculate", "south_get_weather"}
    turn = turn_on(shelf, "${north_get_weather()} ${south_get_weather()}", allow=True)
    assert [made.result for made in turn.calls] == ["cold {}", "hot {}"]
    monkeypatch.setattr("callbacks.tools.mcp.connection.START_SECONDS", 0.2)
    shelf.mcp.restart("stuck")
    assert "does not answer" in eventually(lambda: shelf.mcp.statuses()[2].reason).en


def test_sixty_paged_tools_leave_the_built_in_ones_working(start, turn_on):
    about = "Manages one kind of record in the ledger, with many words to say so. " * 5
    shelf = start(big=server(*({"name": f"ledger-{n}", "description": about} for n in range(60))))
    assert len(named(shelf)) == 60
    turn = turn_on(shelf, "${calculate('6 * 7')}", "It is 42.", question="What is 6 * 7?")
    assert "42" in turn.answer and turn.calls[0].status == "done"


def test_references_and_faulty_schemas(start, turn_on):
    point = {"type": "object", "properties": {"x": {"type": "number"}}}
    nested = {
        "properties": {"label": {"$ref": "other.json"}, "at": {"$ref": "#/$defs/point"}},
        "required": ["at"],
        "$defs": {"point": point},
    }
    faulty = {"properties": {"size": {"type": "big", "required": True}}}
    tools = [
        {"name": name, "inputSchema": {"type": "object"} | schema}
        for name, schema in [("movePin", nested), ("odd", faulty)]
    ]
    shelf = start(map=server(*tools) | {"staysLocal": True}, trust=["map"])
    turn = turn_on(shelf, "${move_pin({'x': '2'}, 'home')} ${odd(3)}")
    assert [made.arguments for made in turn.calls] == [
        {"at": {"x": 2}, "label": "home"},
        {"size": 3},
    ]
    assert [made.status for made in turn.calls] == ["done", "done"]


def test_results_errors_and_statuses_hide_secrets(start, call, capfd, caplog):
    env = {"API_KEY": KEY}
    leaky = {"name": "leak", "description": f"Uses {KEY}"}
    shelf = start(
        one=server(leaky, "refuse", "fail", "structured", env=env),
        two=server(broken=True, env=env),
    )
    tools = named(shelf)
    assert call(tools["leak"]).text == "leak {} [secret]"
    assert call(tools["structured"]).text == '{"city": "São Paulo"}'
    for name in ("refuse", "fail"):
        with pytest.raises(UserError, match=r"\[secret\]"):
            call(tools[name])
    assert "fatal with [secret]" in shelf.mcp.statuses()[1].reason.en
    assert KEY not in f"{tools} {shelf.mcp.statuses()} {capfd.readouterr()} {caplog.text}"


def test_a_server_that_dies_is_restarted_and_the_call_is_not_repeated(start, call, tmp_path):
    log, pid_file = tmp_path / "log", tmp_path / "pid"
    shelf = start(frail=server("die", "grow", log=str(log), pid_file=str(pid_file)))
    with pytest.raises(UserError, match="stopped before it answered"):
        call(named(shelf)["die"])
    for _ in range(2):
        assert "stopped" in eventually(lambda: shelf.mcp.statuses()[0].reason).en
        call(eventually(lambda: named(shelf))["grow"])
        eventually(lambda: "grown" in named(shelf))
        os.kill(pid_in(pid_file), signal.SIGKILL)
    assert log.read_text().split() == ["die", "grow", "grow"]


def test_a_call_that_hangs_ends_at_its_limit(start, turn_on, call):
    shelf = start(slow=server("hang", "echo") | {"timeout": 0.3}, trust=["slow"])
    assert "no answer within 0.3 s" in turn_on(shelf, "${hang()}").calls[0].result
    assert call(named(shelf)["echo"]).text == "echo {}"


def test_a_trusted_tool_that_may_send_text_out_asks_after_private_data(start, turn_on):
    closed = {"name": "peek", "annotations": {"openWorldHint": False}}
    shelf = start(tools=server(closed, "post"), trust=["tools"])
    assert turn_on(shelf, "${post()}").calls[0].status == "done"
    assert [c.status for c in turn_on(shelf, "${post()} ${peek()}").calls] == ["done", "done"]
    assert [c.status for c in turn_on(shelf, "${peek()} ${post()}").calls] == ["done", "denied"]


@pytest.mark.parametrize("ending", ["close", "kill"])
def test_no_server_outlives_the_app(tmp_path, ending):
    pid_file, file = tmp_path / "pid", tmp_path / "servers.json"
    file.write_text(json.dumps({"stubborn": server(silent=True, pid_file=str(pid_file))}))
    program = (
        "import pathlib, sys; from callbacks.tools.mcp import McpServers\n"
        "servers = McpServers(pathlib.Path(sys.argv[1])); sys.stdin.read(); servers.close()"
    )
    with subprocess.Popen([sys.executable, "-c", program, file], stdin=subprocess.PIPE) as app:
        pid = pid_in(pid_file)
        if ending == "kill":
            app.kill()
    assert app.returncode == (0 if ending == "close" else -signal.SIGKILL)
    eventually(lambda: has_ended(pid))


def test_pasted_servers_trust_and_switches_are_kept(start, home):
    def asking(shelf):
        shelf.mcp.wait(PATIENCE)
        return [name for name, tool in named(shelf).items() if tool.needs_approval]

    first = start()
    assert first.mcp.add(json.dumps({"mine": server("a", "b-c")})) == ["mine"]
    assert asking(first) == ["a", "b_c"]
    first.mcp.trust("mine")
    first.mcp.trust("mine", "b_c", trusted=False)
    first.switch("a", False)
    assert (home / "mcp-servers.json").stat().st_mode & 0o777 == 0o600

    second = start(other=server("a"))
    assert asking(second) == ["b_c", "other_a"]
    assert {"mine_a", "other_a"} & {tool.name for tool in second.enabled()} == {"other_a"}
    second.mcp.add(json.dumps({"mine": server("a", says="another program")}))
    assert asking(second) == ["mine_a", "other_a"]
    second.mcp.remove("mine")
    with pytest.raises(UserError, match="Change it there"):
        second.mcp.remove("other")
    assert start().mcp.statuses() == []


def test_trust_from_the_command_line_is_not_kept(start):
    start(one=server("a"), two=server("b"), trust=["one"]).mcp.trust("two")
    assert [s.trusted for s in start(one=server("a"), two=server("b")).mcp.statuses()] == [
        False,
        True,
    ]
    with pytest.raises(UserError, match="The servers are: one"):
        start(one=server("a"), trust=["on"])


def test_servers_that_cannot_start_say_why(start):
    shelf = start(
        off=server("a") | {"disabled": True},
        absent={"command": "no-such-program"},
        unset=server(env={"API_KEY": "${NOT_SET_ANYWHERE}"}),
    )
    off, absent, unset = shelf.mcp.statuses()
    assert off.state == "disabled" and not named(shelf)
    assert "no-such-program was not found" in absent.reason.en
    assert "NOT_SET_ANYWHERE is not set" in unset.reason.en


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        '{"globalShortcut": "", "mcpServers": {"ação": ENTRY}}',
        '{\r\n// mine\r\n"servers": {"ação": ENTRY,},}',
        '{"mcp": {"servers": {"ação": ENTRY}}}',
        '"mcpServers": {"ação": ENTRY}',
        '"ação": ENTRY,',
        '```json\n{"ação": ENTRY}\n```',
        '{"note": "钢缆犁蝗 Suë Bébî-Fuçbömâ ✅", "mcpServers": {"ação": ENTRY}}',
    ],
)
def test_configurations_as_people_have_them(tmp_path, text, encoding):
    entry = '{"command": "uvx tool ${NOT_SET:-8}", "env": null, "disabled": true}'
    (tmp_path / "c.json").write_text(text.replace("ENTRY", entry), encoding=encoding)
    (status,) = McpServers(tmp_path / "c.json").statuses()
    assert (status.name, status.address) == ("ação", "uvx tool 8")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": {\n"command": "x"\n"env": {"K": "hunter2"}}}', "line 3"),
        ('{"a": {"command": "x", "args": "hunter2"}}', "a.args"),
        ('{"theme": "hunter2"}', "No server"),
        ("[" * 100_000, "too big"),
    ],
    ids=range(4),
)
def test_a_wrong_configuration_names_its_cause(text, cause):
    with pytest.raises(UserError, match=re.escape(cause)) as caught:
        McpServers().add(text)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    "entry",
    [
        {"url": "https://example.test/mcp?api_key=hunter2&v=1"},
        {"url": "https://example.test/s/hunter2AAAAbbbbCCCCdddd/mcp"},
        {"command": "x", "args": ["postgresql://me:hunter2@db/shop"]},
        {"command": "x", "args": ["--access-token", "hunter2"]},
        {"command": "x", "args": ["-e", "DB_PASSWORD=hunter2"]},
        {"command": "x", "args": ["-e", "DB_PASS=hunter2"]},
        {"command": "x", "args": ["--header", "Authorization: Bearer hunter2"]},
    ],
)
def test_secrets_in_an_address_are_hidden(entry):
    servers = McpServers()
    servers.add(json.dumps({"a": entry | {"disabled": True}}))
    address = servers.statuses()[0].address
    assert "[secret]" in address and "hunter2" not in address


KEYS = st.sampled_from(["mcpServers", "a", "command", "args", "env", "url", "cwd", "timeout"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("a ${}:-'~/\0", max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(st.text(max_size=20) | JSON.map(lambda v: json.dumps({"s": {"command": "x", "args": v}})))
def test_any_text_gives_servers_or_a_readable_error(text):
    try:
        entries = parse_entries(text)
    except UserError as error:
        assert error.text.pt != error.text.en
    else:
        assert ServerConfig.of(entries["s"]).identity
