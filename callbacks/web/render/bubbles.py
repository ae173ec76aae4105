"""A turn as the chat shows it: the question, and the checked answer."""

from markupsafe import Markup

from callbacks.engine.record import Turn
from callbacks.engine.text import Language, Text
from callbacks.web.render import calls
from callbacks.web.render.answer import answer
from callbacks.web.render.html import Child, duration, join, tag

NO_TOOL = Text("no tool ran", "nenhuma ferramenta usada")
INCOMPLETE = {
    "stopped": Text("Incomplete: stopped.", "Incompleta: interrompida."),
    "failed": Text("Incomplete.", "Incompleta."),
}


def ending(turn: Turn, language: Language) -> Markup:
    """Why the turn has no whole answer, if it has none."""
    reason = turn.error.of(language) if turn.error else None
    if turn.needs_home_city:
        return join(None if turn.answer else tag("div", "answer", reason))
    if turn.status not in INCOMPLETE:
        return Markup()
    label = tag("b", "", INCOMPLETE[turn.status].of(language))
    return tag("div", f"remark incomplete is-{turn.status}", label, " ", reason)


def _summary(turn: Turn, language: Language) -> Markup:
    ended = turn.status != "running"
    no_tool = ended and not turn.calls_run and not turn.needs_home_city
    credits = dict.fromkeys(call.credit for call in turn.calls if call.credit)
    return join(
        *map(calls.chip, turn.outcomes if ended else turn.calls),
        calls.edited_badge(language) if any(call.edited for call in turn.calls) else None,
        calls.sample_badge(language) if any(call.sample for call in turn.calls) else None,
        tag("span", "", NO_TOOL.of(language)) if no_tool else None,
        *(tag("span", "credit", credit) for credit in credits),
        tag("span", "time", duration(turn.seconds, language)) if ended and turn.seconds else None,
    )


def reply(turn: Turn, language: Language, controls: Child = None) -> Markup:
    """`controls` go under the answer, after the names of the tools."""
    return tag(
        "div",
        "reply",
        answer(turn),
        ending(turn, language),
        calls.offline_hint(language) if any(call.offline for call in turn.calls) else None,
        tag("div", "summary", _summary(turn, language), controls),
    )


def exchange(
    turn: Turn, language: Language, controls: Child = None, classes: str = "", below: Child = None
) -> Markup:
    state = "needs-city" if turn.needs_home_city else f"is-{turn.status}"
    question = tag("div", "question", turn.question)
    return tag(
        "article", f"turn {state} {classes}", question, reply(turn, language, controls), below
    )
