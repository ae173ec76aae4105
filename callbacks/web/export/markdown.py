"""A conversation as Markdown, in which no text can become a link, an image or HTML."""

import re
from collections.abc import Iterator, Sequence

from callbacks.engine.record import Turn
from callbacks.engine.text import Language
from callbacks.saved.experiments import experiments_of
from callbacks.web.page import TITLE
from callbacks.web.render import calls
from callbacks.web.render.bubbles import INCOMPLETE, NO_TOOL
from callbacks.web.render.comparison import SIDES
from callbacks.web.render.panels import PANELS

_ACTIVE = re.compile(r"[\\`*_\[\]<>&$~|#]")
_RULE = re.compile(r"(?m)^ *(?=[-=]+ *$)")


def _plain(text: str) -> str:
    """Lists stay lists, and each line break stays one."""
    escaped = _RULE.sub(r"\\", _ACTIVE.sub(r"\\\g<0>", text.strip().replace("\r", "")))
    return re.sub(r"(?<=\S)\n(?=.)", "  \n", escaped)


def _line(text: str) -> str:
    return _plain(" ".join(text.split()))


def _verbatim(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _answer(turn: Turn, language: Language) -> Iterator[str]:
    yield _plain(turn.answer)
    if turn.status in INCOMPLETE:
        reason = turn.error.of(language) if turn.error else ""
        yield f"**{INCOMPLETE[turn.status].of(language)}** {_line(reason)}"


def _calls(turn: Turn, language: Language) -> Iterator[str]:
    for call in turn.calls:
        status = calls.STATUS.get(call.status)
        labels = [status, call.edited and calls.EDITED, call.sample and calls.SAMPLE]
        notes = ", ".join(filter(None, [*(t.of(language) for t in labels if t), call.credit]))
        signature = f"{call.name}({calls.arguments(call)})"
        yield _verbatim(f"{signature}{f'  [{notes}]' if notes else ''}\n→ {call.result}")


def _turn(turn: Turn, language: Language) -> Iterator[str]:
    first, substituted, final = (f"### {panel.title.of(language)}" for panel in PANELS)
    yield f"## {_line(turn.question)}"
    if turn.calls:
        yield from (first, _verbatim(turn.first_pass), substituted, _verbatim(turn.substituted))
        yield from _calls(turn, language)
        yield final
    yield from _answer(turn, language)
    if not turn.calls:
        yield f"*({NO_TOOL.of(language)})*"
    for kind, other in experiments_of(turn).items():
        yield f"### {SIDES[kind][1].of(language)}"
        yield from _calls(other, language)
        yield from _answer(other, language)


def to_markdown(turns: Sequence[Turn], language: Language) -> str:
    blocks = [f"# {TITLE}", *(block for turn in turns for block in _turn(turn, language))]
    return "\n\n".join(filter(None, blocks)) + "\n"
