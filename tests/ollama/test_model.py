import json
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import trustme
from hypothesis import given
from hypothesis import strategies as st

from callbacks.engine.model import Chunk, Message, NativeCall, PromptTooLongError, Request
from callbacks.engine.text import UserError
from callbacks.engine.tool import Result, Tool
from callbacks.ollama import OllamaModel
from callbacks.ollama.host import Host
from tests.support.scripted_ollama import (
    MODEL,
    Crash,
    Error,
    Gate,
    NoDone,
    ScriptedOllama,
    Thinking,
    ToolCall,
)
from tests.support.waiting import PATIENCE

HELLO = Request([Message("user", "hello")], max_tokens=50)


def text_of(model, request=HELLO):
    return "".join(chunk.text for chunk in model.stream(request))


def test_text_streams_and_ends_with_usage(ollama):
    ollama.reply("Good morning, Ana")
    chunks = list(ollama.model(context_tokens=2048).stream(HELLO))
    assert [chunk.text for chunk in chunks if chunk.text] == ["Good", " morning", ",", " Ana"]
    assert chunks[-1].usage.output_tokens == 4
    assert not chunks[-1].usage.hit_limit
    body = ollama.requests[0].body
    assert body["options"] == {
        "num_ctx": 2048,
        "num_predict": 50,
        "temperature": 0,
        "repeat_penalty": 1,
    }
    assert (body["think"], body["truncate"], body["shift"]) == (False, False, False)


def test_the_length_limit_is_reported(ollama):
    ollama.reply("one two three")
    assert list(ollama.model().stream(replace(HELLO, max_tokens=2)))[-1].usage.hit_limit


def test_lines_cut_inside_a_letter_arrive_whole(ollama):
    lines = "".join(
        json.dumps({"message": {"content": text}}, ensure_ascii=False) + "\n"
        for text in ("Em", " ", "São Paulo\u2028")
    ).encode()
    cut = lines.index("ã".encode()) + 1
    ollama.reply([lines[:cut], lines[cut:]])
    assert text_of(ollama.model()) == "Em São Paulo\u2028"


@pytest.mark.parametrize("before", [[], ["Some"]], ids=["before the headers", "mid-stream"])
def test_a_silent_stream_beats_and_closing_it_hangs_up(ollama, before):
    gate = Gate()
    ollama.reply([*before, gate, "never"])
    stream = ollama.model().stream(HELLO)
    seen = []
    while not gate.reached.is_set() or len(seen) < len(before):
        seen += filter(None, [next(stream).text])
    assert seen == before
    assert next(stream) == Chunk()
    stream.close()
    assert ollama.requests[0].closed.wait(PATIENCE)
    assert ollama.requests[0].hung_up


@pytest.mark.parametrize(
    ("ending", "words"),
    [(Error("out of memory"), "out of memory"), (NoDone(), "stopped"), (Crash(), "stopped")],
)
def test_a_broken_stream_is_an_error_and_the_next_one_works(ollama, ending, words):
    ollama.reply(["a", "b", "c", ending], "fine")
    model, seen = ollama.model(), []
    with pytest.raises(UserError, match=words):
        seen.extend(chunk.text for chunk in model.stream(HELLO))
    assert "".join(seen) == "abc"
    assert text_of(model) == "fine"


def test_a_silent_server_times_out(ollama, monkeypatch):
    monkeypatch.setattr("callbacks.ollama.model.PATIENT_SECONDS", 0.3)
    ollama.reply([Gate()], ["Some", Gate()])
    for _ in range(2):
        with pytest.raises(UserError, match="said nothing"):
            text_of(ollama.model())


def test_a_stopped_server_is_named_and_works_once_back(ollama):
    model = ollama.model()
    ollama.stop()
    with pytest.raises(UserError, match=f"not answering at {ollama.url}") as caught:
        text_of(model)
    assert "não está respondendo" in caught.value.text.pt
    ollama.start().reply("back")
    assert text_of(model) == "back"


def test_a_missing_model_and_another_kind_of_server_are_explained(ollama):
    with pytest.raises(UserError, match="does not have the model absent"):
        text_of(OllamaModel("absent"))
    with pytest.raises(UserError, match="did not come from Ollama"):
        text_of(OllamaModel(MODEL, f"{ollama.url}/elsewhere"))


def test_a_long_prompt_is_refused_not_cut(ollama):
    ollama.max_prompt_characters = 3
    with pytest.raises(PromptTooLongError):
        text_of(ollama.model())


def test_thinking_is_asked_only_of_a_model_that_has_it(ollama):
    request = replace(HELLO, think=True)
    ollama.reply("plain", [Thinking("hm"), "deep"])
    assert text_of(ollama.model(), request) == "plain"
    ollama.models[MODEL].append("thinking")
    assert "".join(chunk.thinking for chunk in ollama.model().stream(request)) == "hm"
    assert [sent.body["think"] for sent in ollama.requests] == [False, True]


def test_native_tools_go_out_and_calls_come_back(ollama):
    ollama.models[MODEL].append("tools")
    ollama.reply([ToolCall("add", {"a": 1})])
    call = NativeCall("add", {"a": 1})
    add = Tool("add", "Adds.", {"type": "object"}, lambda *_: Result("2"))
    request = Request([Message("assistant", "", calls=(call,))], 50, native_tools=[add])
    assert [c for chunk in ollama.model().stream(request) for c in chunk.calls] == [call]
    sent = ollama.requests[0]
    assert sent.body["tools"][0]["function"]["description"] == "Adds."
    assert sent.messages[0]["tool_calls"] == [{"function": {"name": "add", "arguments": {"a": 1}}}]


def test_a_schema_is_sent(ollama):
    ollama.reply("Hi")
    text_of(ollama.model(), replace(HELLO, schema={"type": "string"}))
    assert ollama.requests[0].body["format"] == {"type": "string"}


def test_many_streams_at_once_do_not_cross(ollama):
    everyone = threading.Barrier(100)

    def echo(request):
        everyone.wait(PATIENCE)
        return request.last

    ollama.respond = echo
    model = ollama.model()
    questions = [f"question {number}" for number in range(everyone.parties)]
    with ThreadPoolExecutor(everyone.parties) as pool:
        answers = pool.map(lambda q: text_of(model, Request([Message("user", q)], 9)), questions)
    assert list(answers) == questions


def test_loopback_ignores_the_proxy(ollama, monkeypatch):
    ollama.reply("direct")
    with ScriptedOllama() as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        assert text_of(ollama.model()) == "direct"


def test_https_with_a_token_that_no_error_shows(monkeypatch, tmp_path):
    authority = trustme.CA()
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with ScriptedOllama(tls=tls) as server:
        server.token = "right-secret"
        server.reply("in", [Error("bad key right-secret")])
        with pytest.raises(UserError, match="REQUESTS_CA_BUNDLE"):
            text_of(server.model())
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
        monkeypatch.setenv("OLLAMA_API_KEY", "right-secret\n")
        assert text_of(server.model()) == "in"
        for key, words in [("right", "bad key"), ("wrong", "refused"), ("a\nb", "characters")]:
            monkeypatch.setenv("OLLAMA_API_KEY", f"{key}-secret")
            with pytest.raises(UserError, match=words) as caught:
                text_of(server.model())
            assert "-secret" not in repr(caught.value.text)


def test_the_token_never_crosses_a_network_unencrypted(monkeypatch):
    monkeypatch.setenv("OLLAMA_API_KEY", "secret")
    assert not Host.parse("http://box.example").token
    assert Host.parse("https://box.example").token == "secret"


@pytest.mark.parametrize(
    ("spelling", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("localhost", "http://localhost:11434"),
        (":11500", "http://127.0.0.1:11500"),
        ("[::1]:11434", "http://[::1]:11434"),
        ("::1", "http://[::1]:11434"),
        ("[::]:9", "http://[::1]:9"),
        ("http://localhost:11434/", "http://localhost:11434"),
        (' "box.example:8" ', "http://box.example:8"),
        ("http://box.example", "http://box.example:80"),
        ("HTTPS://box.example/ollama/", "https://box.example:443/ollama"),
    ],
)
def test_host_spellings(monkeypatch, spelling, url):
    monkeypatch.setenv("OLLAMA_HOST", spelling)
    assert OllamaModel("any").host.url == url


@given(st.text("htps:/[]01.@a% é", min_size=1))
def test_any_host_is_an_address_or_a_readable_error(spelling):
    try:
        assert Host.parse(spelling).url.startswith(("http://", "https://"))
    except UserError as error:
        assert "OLLAMA_HOST" in str(error)
