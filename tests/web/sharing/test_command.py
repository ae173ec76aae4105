"""`--share` and its options."""

import pytest
from typer.testing import CliRunner

from callbacks import cli
from callbacks.engine.text import UserError
from callbacks.web.sharing import Sharing
from tests.support.scripted_ollama import MODEL
from tests.support.visitors import Visitor
from tests.support.waiting import eventually


def run(*options):
    words = ["--model", MODEL, "--no-browser", *options]
    return CliRunner().invoke(cli.app, words, catch_exceptions=False)


def test_share_prints_a_guarded_link_with_the_chosen_tool(ollama, monkeypatch, tmp_path):
    (tmp_path / "stock.csv").write_text("item,count\nchalk,12\npens,7\n")
    monkeypatch.setenv("CALLBACK_CHAT_SHARE_PASSWORD", "open sesame")
    links, start = [], Sharing.start
    monkeypatch.setattr(Sharing, "start", lambda *parts: links.append(start(*parts)))
    ollama.reply("Hello.")

    def visit_then_quit(blocks):
        visitor = Visitor(eventually(lambda: links[0].address))
        assert visitor.page.status_code == 401
        visitor.post("/", data={"password": "open sesame"})
        assert "Hello." in visitor.ask("Hi").last
        blocks.close(verbose=False)

    monkeypatch.setattr("gradio.Blocks.block_thread", visit_then_quit)
    options = ["--share", "--share-minutes", "5", "--share-tool", "stock"]
    assert (
        "for 5 min: http://localhost:"
        in run(*options, "--tools", str(tmp_path / "stock.csv")).stdout
    )
    assert "stock" in ollama.requests[0].prompt
    assert links[0].stage == "ended"


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--share", "--share-password"], "No password was given"),
        (["--share-minutes", "5"], "need --share"),
        (["--share", "--share-tool", "nothing"], "not a tool that can be shared"),
    ],
)
def test_a_mistake_shares_nothing(ollama, options, complaint):
    with pytest.raises(UserError, match=complaint):
        run(*options)
