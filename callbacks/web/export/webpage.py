"""A conversation as one HTML page that runs no script and fetches nothing."""

import re
from collections.abc import Sequence
from pathlib import Path

from markupsafe import Markup

from callbacks.engine.model import Message
from callbacks.engine.record import Turn
from callbacks.engine.text import Language
from callbacks.saved.experiments import experiments_of
from callbacks.web.page import TAGLINE, TITLE
from callbacks.web.render import cost, seen
from callbacks.web.render.bubbles import exchange
from callbacks.web.render.comparison import TITLES, comparison
from callbacks.web.render.html import fold, join, tag
from callbacks.web.render.panels import PANELS

_HERE = Path(__file__).parent
_STYLES = ("../styles/turn.css", "../styles/details.css", "webpage.css")
_METADATA = Markup(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    '<meta http-equiv="content-security-policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)


def _style() -> Markup:
    css = "".join((_HERE / name).read_text(encoding="utf-8") for name in _STYLES)
    # With no script to set the class, the dark colours follow the system.
    dark = r"@media (prefers-color-scheme: dark) { :root \1 }"
    return Markup(re.sub(r"(?m)^\.dark (\{[^}]*\})", dark, css))


def to_html(turns: Sequence[Turn], context_tokens: int | None, language: Language) -> str:
    shown: set[Message] = set()

    def section(turn: Turn, earlier: Turn | None) -> Markup:
        panels = (
            fold(panel.title.of(language), panel.render(turn, language), is_open=bool(turn.calls))
            for panel in PANELS
        )
        experiments = (
            fold(TITLES[kind].of(language), comparison(kind, turn, other, language), is_open=True)
            for kind, other in experiments_of(turn).items()
        )
        details = join(
            *experiments,
            fold(seen.TITLE.of(language), seen.seen(turn, language, shown)),
            fold(cost.TITLE.of(language), cost.cost(turn, earlier, context_tokens, language)),
        )
        return tag(
            "section",
            "exchange",
            exchange(turn, language),
            tag("div", "stack", *panels),
            tag("div", "stack wide", details),
        )

    title = tag("title", "", f"{turns[0].question[:80]} · {TITLE}")
    head = tag("head", "", _METADATA, title, tag("style", "", _style()))
    header = tag("header", "", tag("h1", "", TITLE), tag("span", "hint", TAGLINE.of(language)))
    body = tag("body", "", header, tag("main", "", *map(section, turns, [None, *turns])))
    return f"<!doctype html>\n{tag('html', '', head, body, lang=language)}\n"
