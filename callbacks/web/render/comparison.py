"""An answer beside another to the same question."""

from markupsafe import Markup

from callbacks.engine.record import Turn
from callbacks.engine.text import Language, Text
from callbacks.saved.experiments import Kind
from callbacks.web.render import calls
from callbacks.web.render.bubbles import reply
from callbacks.web.render.html import Child, tag

TITLES: dict[Kind, Text] = {
    "what-if": Text("What if…", "E se…"),
    "without-tools": Text("Without tools", "Sem ferramentas"),
}
SIDES: dict[Kind, tuple[Text, Text]] = {
    "what-if": (
        Text("With the real result", "Com o resultado real"),
        Text("With the edited result", "Com o resultado editado"),
    ),
    "without-tools": (Text("With tools", "Com ferramentas"), TITLES["without-tools"]),
}
UNCHECKED = Text(
    "No tool backs this answer, so any fact in it may be made up.",
    "Nenhuma ferramenta sustenta esta resposta, então qualquer dado nela pode ser inventado.",
)


def _side(title: str, turn: Turn, language: Language, controls: Child, note: Child) -> Markup:
    cards = (calls.card(call, language) for call in turn.outcomes)
    heading = tag("h3", "", title)
    return tag("section", "side stack", heading, reply(turn, language, controls), note, *cards)


def comparison(
    kind: Kind, turn: Turn, other: Turn, language: Language, controls: Child = None
) -> Markup:
    """`controls` go under the other answer."""
    left, right = (title.of(language) for title in SIDES[kind])
    is_unchecked = kind == "without-tools" and other.answer
    note = tag("div", "remark", UNCHECKED.of(language)) if is_unchecked else None
    return tag(
        "div",
        "comparison",
        _side(left, turn, language, None, None),
        _side(right, other, language, controls, note),
    )
