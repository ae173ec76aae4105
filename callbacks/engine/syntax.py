"""Walks brackets and quotes in text that only resembles code."""

import re
from collections.abc import Iterator

NAME = r"[^\W\d][\w.\-]{0,127}"

_OPENER_OF = {")": "(", "]": "[", "}": "{"}
_SIGN = re.compile(r"""[()\[\]{},\n]|(?<=[(\[{,=:])\s*['"]""")
# A quote ends a string only before punctuation, so that 'Bob's' is one string.
_IN_STRING = {
    quote: re.compile(
        rf"\\.|(?P<call>\$\{{{NAME}\(['\"])|(?P<end>{quote}(?=\s*[,:)\]}}*+]))", re.DOTALL
    )
    for quote in "'\""
}


def walk(text: str, start: int = 0) -> Iterator[tuple[int, str, str]]:
    """Each bracket, comma and line end outside strings: its index, itself, the brackets open after.

    A closing bracket also closes whatever was left open inside it.
    """
    still_open = ""
    position = start
    while match := _SIGN.search(text, position):
        position = match.end()
        sign = match[0][-1]
        if sign in _IN_STRING:
            position = _string_end(text, position, sign)
            continue
        if sign in "([{":
            still_open += sign
        elif sign in _OPENER_OF and _OPENER_OF[sign] in still_open:
            still_open = still_open[: still_open.rindex(_OPENER_OF[sign])]
        yield position - 1, sign, still_open


def bracket_end(text: str, start: int) -> int | None:
    """The index after the bracket that closes the one at `start`."""
    return next((index + 1 for index, _, still_open in walk(text, start) if not still_open), None)


def _string_end(text: str, position: int, quote: str) -> int:
    while match := _IN_STRING[quote].search(text, position):
        position = match.end()
        if match["end"]:
            return position
        if match["call"]:
            # A placeholder inside a string may use the same quotes.
            inner_end = text.find(")}", position)
            position = len(text) if inner_end < 0 else inner_end + 2
    return len(text)
