"""Conversations in SQLite. A save is one transaction, so a kill leaves whole turns."""

import hashlib
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from callbacks import paths
from callbacks.engine.record import Turn
from callbacks.engine.text import UserError
from callbacks.saved.packing import MESSAGE, Entry, Packer, dump

VERSION = 1
TITLE_CHARACTERS = 120
_SCHEMA = (
    """CREATE TABLE chats (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        revision INTEGER NOT NULL DEFAULT 0,
        title TEXT NOT NULL,
        changed REAL NOT NULL DEFAULT 0)""",
    *(
        f"""CREATE TABLE {table} (
            chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
            number INTEGER NOT NULL,
            json BLOB NOT NULL,
            PRIMARY KEY (chat, number))"""
        for table in ("turns", "messages")
    ),
    """CREATE TABLE browsers (
        id TEXT PRIMARY KEY,
        chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE)""",
    f"PRAGMA user_version = {VERSION}",
)


@dataclass(frozen=True)
class Listing:
    id: int
    title: str
    changed: float
    turns: int


@dataclass
class SavedChat:
    """A conversation's turns, and how much of them the database has."""

    turns: list[Turn]
    id: int | None = None
    revision: int = 0
    written: list[Turn] = field(default_factory=list)
    """A turn that has ended is replaced, never changed."""
    messages: list[bytes] = field(default_factory=list)


class ChatStore:
    def __init__(self, file: Path | None = None) -> None:
        self.file = file or paths.data_folder() / "chats.sqlite"

    def listings(self) -> list[Listing]:
        """The latest first."""
        with self._transaction() as database:
            rows = database.execute(
                "SELECT id, title, changed, (SELECT count(*) FROM turns WHERE chat = id) "
                "FROM chats ORDER BY changed DESC"
            )
            return [Listing(*row) for row in rows]

    def open(self, chat: int) -> SavedChat:
        with self._transaction() as database:
            revision = _revision(database, chat)
            if revision is None:
                raise UserError(
                    "This conversation was deleted. Choose another.",
                    "Esta conversa foi apagada. Escolha outra.",
                )
            entries, written = (_rows(database, table, chat) for table in ("turns", "messages"))
            messages = [MESSAGE.validate_json(message) for message in written]
            turns = [Entry.model_validate_json(entry).unpack(messages) for entry in entries]
        return SavedChat(turns, chat, revision, turns[:], written)

    def last_open(self, browser: str) -> SavedChat | None:
        with self._transaction() as database:
            query = "SELECT chat FROM browsers WHERE id = ?"
            row = database.execute(query, [_digest(browser)]).fetchone()
        return self.open(row[0]) if row else None

    def save(self, chat: SavedChat, browser: str) -> None:
        """Write what is new, and note that this browser has the conversation open."""
        turns = [turn for turn in chat.turns if turn.status != "running"]
        with self._transaction() as database:
            database.execute("DELETE FROM browsers WHERE id = ?", [_digest(browser)])
            if not turns:
                return
            saved = _write(database, chat, turns)
            database.execute("INSERT INTO browsers VALUES (?, ?)", [_digest(browser), saved.id])
        vars(chat).update(vars(saved))

    def delete(self, chat: int) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM chats WHERE id = ?", [chat])

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self.file.touch(mode=0o600)
            with closing(sqlite3.connect(self.file, isolation_level=None)) as database, database:
                database.execute("PRAGMA foreign_keys = ON")
                database.execute("PRAGMA secure_delete = ON")
                database.execute("BEGIN IMMEDIATE")
                self._prepare(database)
                yield database
        except (OSError, sqlite3.OperationalError) as error:
            raise UserError(
                f"The saved chats in {self.file} cannot be used ({error}). "
                "Check that the disk has room and that no other program has the file open.",
                f"Não foi possível usar as conversas salvas em {self.file} ({error}). "
                "Veja se há espaço no disco e se outro programa está com o arquivo aberto.",
            ) from error
        except (sqlite3.DatabaseError, ValueError) as error:
            raise UserError(
                f"The saved chats in {self.file} are damaged. Move that file away to start anew.",
                f"As conversas salvas em {self.file} estão danificadas. "
                "Tire esse arquivo da pasta para recomeçar.",
            ) from error

    def _prepare(self, database: sqlite3.Connection) -> None:
        [version] = database.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise UserError(
                f"The saved chats in {self.file} come from a newer release. Update Callback Chat.",
                f"As conversas salvas em {self.file} vêm de uma versão mais nova. "
                "Atualize o Callback Chat.",
            )
        if version == 0:
            for statement in _SCHEMA:
                database.execute(statement)


def _digest(browser: str) -> str:
    """The id itself is a cookie, which has no place in a file."""
    return hashlib.sha256(browser.encode()).hexdigest()


def _revision(database: sqlite3.Connection, chat: int | None) -> int | None:
    row = database.execute("SELECT revision FROM chats WHERE id = ?", [chat]).fetchone()
    return row[0] if row else None


def _rows(database: sqlite3.Connection, table: str, chat: int) -> list[bytes]:
    query = f"SELECT json FROM {table} WHERE chat = ? ORDER BY number"
    return [json for [json] in database.execute(query, [chat])]


def _write(database: sqlite3.Connection, chat: SavedChat, turns: list[Turn]) -> SavedChat:
    def is_written(number: int) -> bool:
        return number < len(chat.written) and chat.written[number] is turns[number]

    revision = _revision(database, chat.id)
    if revision is not None and all(map(is_written, range(len(turns)))):
        return chat
    if revision != chat.revision:
        # New, or another browser has gone on with it: a copy loses the turns of neither.
        title = " ".join(turns[0].question.split())[:TITLE_CHARACTERS].encode(errors="replace")
        row = database.execute("INSERT INTO chats (title) VALUES (?)", [title.decode()])
        chat = SavedChat(chat.turns, row.lastrowid)
    packer = Packer(chat.messages)
    entries = [
        (chat.id, number, dump(packer.pack(turn)))
        for number, turn in enumerate(turns)
        if not is_written(number)
    ]
    messages = [(chat.id, *numbered) for numbered in enumerate(packer.messages)]
    database.executemany("INSERT OR REPLACE INTO turns VALUES (?, ?, ?)", entries)
    database.executemany("INSERT INTO messages VALUES (?, ?, ?)", messages[len(chat.messages) :])
    database.execute(
        "UPDATE chats SET revision = revision + 1, changed = ? WHERE id = ?", [time.time(), chat.id]
    )
    return SavedChat(chat.turns, chat.id, chat.revision + 1, turns, packer.messages)
