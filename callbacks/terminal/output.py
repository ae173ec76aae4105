"""Writes to a terminal, in its user's language and without letting any text command it."""

import io
import json
import locale
import os
import re
import sys

import typer

from callbacks.engine.text import Language, Text

# Control characters less tab and newline, and the marks that reorder what a line seems to say.
_COMMANDING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def language() -> Language:
    settings = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, settings), None) or locale.setlocale(locale.LC_CTYPE)
    return "pt" if name.lower().startswith(("pt", "portuguese")) else "en"


def words(en: str, pt: str) -> str:
    return Text(en, pt).of(language())


def use_utf8() -> None:
    """Windows writes to pipes in a code page that lacks most characters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def harmless(text: str) -> str:
    """With JSON's escapes for the characters that a terminal would act on."""
    return _COMMANDING.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def write(text: str) -> None:
    print(harmless(text), end="", flush=True)


def write_json(value: object) -> None:
    write(json.dumps(value, ensure_ascii=False) + "\n")


def say(text: Text | str, colour: str | None = None) -> None:
    line = text if isinstance(text, str) else text.of(language())
    typer.secho(harmless(line), err=True, fg=colour)


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def prompt(question: str) -> str:
    print(harmless(question), end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()
