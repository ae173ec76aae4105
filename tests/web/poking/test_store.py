"""The owner's database of conversations."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from callbacks.engine.record import Turn
from callbacks.engine.text import UserError
from callbacks.saved.document import from_json, to_json
from callbacks.saved.experiments import experiments_of, with_experiments
from callbacks.saved.store import ChatStore, SavedChat

FORMAT_1 = Path(__file__).parent / "format-1"

# The last thing that a save does before it commits is to read the clock.
DIES_WHILE_WRITING = """
import os, time
from callbacks.engine.record import Turn
from callbacks.saved.store import ChatStore

store = ChatStore()
chat = store.last_open("browser")
chat.turns[-1] = Turn(question="retried", answer="x" * 5_000_000, status="done")
time.time = lambda: os._exit(9)
store.save(chat, "browser")
"""


def done(question):
    return Turn(question=question, status="done")


def questions(chat):
    return [turn.question for turn in chat.turns]


def test_turns_come_back_whole_and_a_retry_replaces_its_turn(chat, ollama):
    store, saved = ChatStore(), SavedChat(chat.turns)
    store.save(saved, "browser")
    ollama.reply("Disponha.")
    list(chat.retry())
    chat.turns[0] = with_experiments(chat.turns[0], {"without-tools": done("other")})
    store.save(saved, "browser")
    turns = ChatStore().last_open("browser").turns
    assert [turn.passes for turn in turns] == [turn.passes for turn in chat.turns]
    assert turns[1].answer == "Disponha."
    assert experiments_of(turns[0]) == {"without-tools": done("other")}
    assert store.last_open("another browser") is None


def test_the_opening_of_the_prompt_is_stored_and_exported_once(chat):
    store, saved = ChatStore(), SavedChat([])
    for turn in chat.turns:
        saved.turns.append(turn)
        store.save(saved, "browser")
    start = chat.turns[0].passes[0].messages[0].content[:30]
    assert store.file.read_bytes().count(start.encode()) == 1
    assert to_json(chat.turns).count(start) == 1


def test_half_an_emoji_does_not_keep_a_chat_unsaved():
    ChatStore().save(SavedChat([done("Olá \ud83d")]), "browser")
    assert questions(ChatStore().last_open("browser")) == ["Olá ?"]


def test_a_kill_during_a_write_loses_no_finished_turn():
    store = ChatStore()
    store.save(SavedChat([done("one"), done("two")]), "browser")
    assert subprocess.run([sys.executable, "-c", DIES_WHILE_WRITING]).returncode == 9
    assert store.file.stat().st_size > 1_000_000, "The write had not reached the file"
    assert questions(store.last_open("browser")) == ["one", "two"]


def test_two_browsers_that_go_on_with_one_chat_both_keep_their_turns():
    store = ChatStore()
    store.save(one := SavedChat([done("start")]), "one")
    store.save(other := store.open(one.id), "other")
    assert len(store.listings()) == 1
    for name, saved in (("one", one), ("other", other)):
        saved.turns.append(done(name))
        store.save(saved, name)
    for name in ("one", "other"):
        assert questions(store.last_open(name)) == ["start", name]


def test_a_newer_or_damaged_database_is_explained_and_left_alone():
    store = ChatStore()
    with closing(sqlite3.connect(store.file)) as database:
        database.execute("PRAGMA user_version = 2")
    for content, message in (
        (store.file.read_bytes(), "newer"),
        (b"not a database" * 99, "damaged"),
    ):
        store.file.write_bytes(content)
        with pytest.raises(UserError, match=message):
            store.save(SavedChat([done("one")]), "browser")
        assert store.file.read_bytes() == content


def test_format_1_opens(home):
    shutil.copy(FORMAT_1 / "chats.sqlite", home)
    [listing] = ChatStore().listings()
    assert (listing.title, listing.turns) == ("Qual é o preço do Kindle?", 2)
    exported = from_json((FORMAT_1 / "chat.json").read_bytes())
    for first, second in (ChatStore().open(listing.id).turns, exported):
        assert first.calls[0].arguments == {"item": "Kindle"}
        assert first.passes[0].messages[0].role == "system"
        assert first.passes[0].usage.prompt_tokens > 0
        assert experiments_of(first)["what-if"].answer == "O Kindle custa R$ 9,00."
        assert second.answer == "De nada."
