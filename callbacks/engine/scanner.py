"""Splits a stream of text into prose, thinking and placeholders. Any chunking gives the same."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import regex

from callbacks.engine.syntax import NAME, walk

LONGEST_PLACEHOLDER = 20_000

_OPENINGS = rf"""
    (?P<think> <think> )
  | (?P<tag> <tool_call> )
  | (?P<json> \{{ \s{{0,16}} "(?:tool|name|function|tool_name)" \ ? : )
  | \$ \ ? \{{{{1,2}} \ ? (?:
        {NAME} \ ? \(
      | (?: \L<tools> | \L<stand_ins> | \d[\d.,]{{1,20}} ) \ ? \}}
      | \(? [\d.,]{{1,20}} \ ? [-+*/^]
    )
  | (?: \{{{{1,2}} \ ? | \$ \(? | \A \s{{0,4}} \[? ) \L<tools> \(
"""
# What a model writes in place of copying a result.
_STAND_INS = ["result", "resultado", "answer", "resposta"]
_CLOSING_TAGS = {"think": "</think>", "tag": "</tool_call>"}


@dataclass(frozen=True)
class Piece:
    kind: Literal["text", "thinking", "placeholder"]
    text: str


class Scanner:
    def __init__(self, tool_names: Iterable[str]) -> None:
        names = sorted(tool_names) or ["\0"]
        self._openings = regex.compile(_OPENINGS, regex.VERBOSE, tools=names, stand_ins=_STAND_INS)
        self._buffer = ""
        self._inside: str | None = None
        # Once text has passed, a filler stands before the buffer, so that `\A` no longer matches.
        self._filler = ""

    @property
    def held(self) -> str:
        """Text that is, or may yet become, part of a placeholder."""
        return "" if self._inside == "think" else self._buffer

    @property
    def in_placeholder(self) -> bool:
        return self._inside not in (None, "think")

    def feed(self, chunk: str) -> list[Piece]:
        self._buffer += chunk
        return [piece for piece in self._scan() if piece.text]

    def close(self) -> list[Piece]:
        """What is left when the stream ends, an unfinished placeholder included."""
        kind: Literal["text", "thinking", "placeholder"] = "text"
        if self._inside:
            kind = "placeholder" if self.in_placeholder else "thinking"
        rest = self._take(len(self._buffer))
        return [Piece(kind, rest)] if rest else []

    def _scan(self) -> Iterator[Piece]:
        while self._buffer:
            if self._inside is None:
                yield Piece("text", self._until_opening())
                if self._inside is None:
                    return
            elif self._inside == "think":
                yield Piece("thinking", self._until_end_of_thinking())
                if self._inside:
                    return
            elif end := self._placeholder_end():
                yield Piece("placeholder", self._take(end))
            else:
                return

    def _until_opening(self) -> str:
        offset = len(self._filler)
        match = self._openings.search(self._filler + self._buffer, offset, partial=True)
        start = match.start() - offset if match else len(self._buffer)
        text = self._take(start)
        if match and not match.partial:
            self._inside = match.lastgroup or "brackets"
            if self._inside == "think":
                self._buffer = self._buffer.removeprefix("<think>")
        return text

    def _until_end_of_thinking(self) -> str:
        match = regex.search(_CLOSING_TAGS["think"], self._buffer, partial=True)
        start, end = match.span() if match else (len(self._buffer),) * 2
        thinking, self._buffer = self._buffer[:start], self._buffer[start:]
        if match and not match.partial:
            self._buffer, self._inside = self._buffer[end - start :], None
        return thinking

    def _placeholder_end(self) -> int | None:
        text = self._buffer[:LONGEST_PLACEHOLDER]
        end = None
        if self._inside == "tag":
            before, tag, _ = text.partition(_CLOSING_TAGS["tag"])
            end = len(before + tag) if tag else None
        else:
            for index, sign, still_open in walk(text):
                lacks_only_brace = (
                    sign == "\n" and self._inside != "json" and not still_open.strip("{")
                )
                if lacks_only_brace and still_open:
                    return index
                if sign in ")]}" and not still_open:
                    return index + 1
        return end or (len(text) if len(text) == LONGEST_PLACEHOLDER else None)

    def _take(self, length: int) -> str:
        taken, self._buffer = self._buffer[:length], self._buffer[length:]
        if taken:
            self._inside, self._filler = None, "."
        return taken
