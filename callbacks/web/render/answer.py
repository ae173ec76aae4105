"""An answer's simple Markdown, with the values that came from tools highlighted."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

from callbacks.engine.record import Turn
from callbacks.web.render.html import colour, tag

# Unicode noncharacters carry the marks through the Markdown parser.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_NO_SIGNS = str.maketrans(_OPEN + _CLOSE, "\ufffd\ufffd")
_TAG_OR_SIGN = re.compile(rf"(<[^>]*>|{_OPEN}\d+{_OPEN}|{_CLOSE})")
_BULLET = re.compile(r"(?m)^(?:[-*+]|\d+\.) ")
_NOT_EMPHASIS = re.compile(rf"_+|(?<=[\w)%{_CLOSE}])\*+(?=[\w({_OPEN}]|-\d)")


def _keep_as_written(state: StateInline, silent: bool) -> bool:
    """The stars of `2*3*4` and the underscores of `__init__` are no emphasis."""
    match = _NOT_EMPHASIS.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        state.pending += match[0]
    state.pos = match.end()
    return True


@lru_cache(maxsize=1)
def _parser() -> MarkdownIt:
    # With no rule for links, images or HTML, no text can make the browser fetch anything.
    parser = MarkdownIt("zero", {"breaks": True})
    parser.enable(["list", "fence", "heading", "table", "backticks", "emphasis", "newline"])
    parser.inline.ruler.before("emphasis", "as_written", _keep_as_written)
    return parser


def _with_signs(turn: Turn) -> str:
    text, position, pieces = turn.answer.translate(_NO_SIGNS), 0, []
    for mark in sorted(turn.marks, key=lambda mark: mark.start):
        bullet = _BULLET.match(text, mark.start, mark.end)
        start = bullet.end() if bullet else mark.start
        if start >= position:
            sign = f"{_OPEN}{mark.call}{_OPEN}"
            pieces += [text[position:start], sign, text[start : mark.end], _CLOSE]
            position = mark.end
    return "".join([*pieces, text[position:]])


@lru_cache(maxsize=256)
def _markdown(text: str) -> Markup:
    """A mark may cross elements, so each run of text inside it is wrapped by itself."""
    pieces: list[str] = []
    call = None
    for piece in _TAG_OR_SIGN.split(_parser().render(text)):
        if piece.startswith((_OPEN, _CLOSE)):
            call = None if piece == _CLOSE else int(piece.strip(_OPEN))
        elif call is None or piece.startswith("<") or not piece.strip():
            pieces.append(piece)
        else:
            pieces.append(tag("mark", colour(call), Markup(piece)))
    return Markup("".join(pieces))


def answer(turn: Turn) -> Markup:
    if not turn.answer:
        return Markup()
    return tag("div", "answer", _markdown(_with_signs(turn)), lang=turn.language)
