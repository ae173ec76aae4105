"""Exported files, and what opening one accepts."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from callbacks.engine.record import Call, Pass, Turn
from callbacks.engine.text import UserError
from callbacks.saved.document import MOST_BYTES, from_json, to_json
from callbacks.web.export.markdown import to_markdown
from callbacks.web.export.webpage import to_html

SAMPLE = Path(__file__).parent / "format-1" / "chat.json"


def changed(path, value):
    document = place = json.loads(SAMPLE.read_bytes())
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    return json.dumps(document).encode()


def paths(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for key, child in children:
        yield (*path, key)
        if isinstance(child, dict | list) and key not in ("messages", "prompts"):
            yield from paths(child, (*path, key))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_opens_again_however_an_editor_saved_it(chat, encoding):
    text = json.dumps(json.loads(to_json(chat.turns)), indent=2, ensure_ascii=False)
    turns = from_json(text.replace("\n", "\r\n").encode(encoding))
    assert [Turn(**dict(turn)) for turn in turns] == chat.turns


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["format"], "other", "not a conversation"),
        (["version"], 2, "newer release"),
        (["turns"], [], "turns"),
        (["turns", 0, "turn", "question"], None, "turns.0.turn.question"),
        (["turns", 0, "prompts", 0], [-1], "prompts"),
        (["turns", 0, "prompts", 0], [0] * 100_000, "prompts"),
        (["turns", 0, "turn", "marks", 0, "call"], 7, "marks"),
        (["turns", 0, "turn", "passes", 0, "calls", 0, "number"], 7, "calls"),
        (["turns", 0, "turn", "seconds"], float("nan"), "seconds"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(path, value, message):
    with pytest.raises(UserError, match=message):
        from_json(changed(path, value))


def test_a_file_that_is_cut_short_too_deep_or_too_large_is_refused():
    for data in (b"", SAMPLE.read_bytes()[:-9], b"[" * 100_000, b"\x89PNG\xff"):
        with pytest.raises(UserError, match="not a conversation"):
            from_json(data)
    with pytest.raises(UserError, match="20 MB"):
        from_json(b" " * (MOST_BYTES + 1))


def test_nothing_in_a_file_runs_or_counts_as_approved():
    waiting = Call(number=0, name="run_command", status="awaiting", approved=True)
    turn = Turn(question="?", passes=[Pass(kind="first", calls=[waiting])], carried_over=[waiting])
    [opened] = from_json(to_json([turn]).encode())
    assert (opened.status, opened.carried_over) == ("stopped", [])
    assert (opened.calls[0].status, opened.calls[0].approved) == ("unused", False)


@given(
    st.data(),
    st.sampled_from([None, True, -1, 0, 10**400, -1e308, float("inf"), "", "<script>", [], {}]),
)
def test_whatever_opens_can_be_shown_and_saved_again(data, value):
    path = data.draw(st.sampled_from(list(paths(json.loads(SAMPLE.read_bytes())))))
    try:
        turns = from_json(changed(path, value))
    except UserError:
        return
    assert "<script" not in to_html(turns, 4096, "en")
    assert to_markdown(turns, "en").startswith("# Callback Chat")
    assert len(from_json(to_json(turns).encode())) == len(turns)


PIECES = ["<img src=x>", "![a](b)", "[a](b)", "`", "```", "~~~", "\\", "\n", "\r", "# ", "---", "a"]


@given(st.lists(st.sampled_from([*PIECES, "    ", "- ", "&lt;"])).map("".join))
def test_text_stays_text_in_markdown(text):
    call = Call(number=0, name=text, arguments={text: text}, result=text, credit=text)
    first = Pass(kind="first", text=text, calls=[call])
    turn = Turn(question=text, passes=[first], answer=text, status="done")
    html = MarkdownIt("commonmark").render(to_markdown([turn, turn], "en"))
    assert "<img" not in html and "<a " not in html
    assert (html.count("<h1>"), html.count("<h2>"), html.count("<h3>")) == (1, 2, 6)


def test_the_web_page_has_the_opening_of_the_prompt_once(chat):
    page = to_html(chat.turns, 4096, "pt")
    assert page.count(chat.turns[0].passes[0].messages[0].content[:20]) == 1
    assert page.count("O modelo escreveu") == 3
