"""The four ways to look closer at a turn, as the dialog shows them."""

from dataclasses import dataclass, field

from markupsafe import Markup

from callbacks.engine.record import Call, Turn
from callbacks.engine.text import Language, Text
from callbacks.saved.experiments import Kind, experiments_of
from callbacks.web import dialog
from callbacks.web.frames import Progress
from callbacks.web.render import calls, cost, seen
from callbacks.web.render.comparison import TITLES, comparison
from callbacks.web.render.html import colour, join, tag

TABS: dict[str, Text] = {
    "what-if": TITLES["what-if"],
    "without-tools": TITLES["without-tools"],
    "seen": seen.TITLE,
    "cost": cost.TITLE,
}
HOW_TO_EDIT = Text(
    "The model believes whatever a tool tells it. Change a result, and see the answer change. "
    "Your conversation stays as it is.",
    "O modelo acredita no que a ferramenta diz. Mude um resultado e veja a resposta mudar. "
    "Sua conversa fica como está.",
)
NOTHING_TO_EDIT = Text(
    "No tool ran for this answer, so there is no result to change. "
    "Ask something that needs one, such as a price or the weather.",
    "Nenhuma ferramenta foi usada nesta resposta, então não há resultado para mudar. "
    "Pergunte algo que precise de uma, como um preço ou o tempo.",
)
ABOUT_NO_TOOLS = Text(
    "The same model gets the same question, with no tools. Your conversation stays as it is.",
    "O mesmo modelo recebe a mesma pergunta, sem ferramentas. Sua conversa fica como está.",
)
RESULT_OF = Text("Result of", "Resultado de")
ANSWER_AGAIN = Text("Answer again", "Responder de novo")
STOP = Text("Stop", "Parar")


def links(index: int, language: Language, current: str = "", disabled: bool = False) -> Markup:
    buttons = (
        tag(
            "button",
            "",
            title.of(language),
            data_event="expand",
            data_value=f"{index} {name}",
            aria_current="true" if name == current else None,
            disabled="disabled" if disabled else None,
        )
        for name, title in TABS.items()
    )
    return tag("nav", "pokes", *buttons)


@dataclass(frozen=True)
class Tab:
    name: str
    turns: list[Turn]
    """The conversation up to and including the turn on show."""
    language: Language
    context_tokens: int | None
    stamp: str = field(default_factory=dialog.new_stamp)

    @property
    def index(self) -> int:
        return len(self.turns) - 1

    @property
    def turn(self) -> Turn:
        return self.turns[-1]

    @property
    def kind(self) -> Kind:
        return "what-if" if self.name == "what-if" else "without-tools"

    def opened(self) -> dialog.Value:
        is_experiment = self.name == self.kind
        other = experiments_of(self.turn).get(self.kind) if is_experiment else None
        return self.showing(other)

    def showing(
        self,
        other: Turn | None,
        progress: Progress | None = None,
        problem: Text | None = None,
    ) -> dialog.Value:
        """With `other`, an experiment's answer, beside the turn's own."""
        language = self.language
        stop = tag("button", "plain halt", STOP.of(language), data_event="stop")
        controls = progress.render(language) if progress else None
        return dialog.contents(
            self.turn.question,
            language,
            self.stamp,
            links(self.index, language, self.name, disabled=progress is not None),
            tag("div", "stack spacious", self._body()),
            tag("div", "remark is-failed", problem.of(language), role="alert")
            if problem
            else join(),
            comparison(self.kind, self.turn, other, language, controls) if other else join(),
            join(stop if progress else None),
        )

    def _body(self) -> Markup:
        language = self.language
        if self.name == "seen":
            return seen.seen(self.turn, language)
        if self.name == "cost":
            earlier = self.turns[-2] if self.index else None
            return cost.cost(self.turn, earlier, self.context_tokens, language)
        if self.name == "without-tools":
            about = tag("div", "hint", ABOUT_NO_TOOLS.of(language))
            return tag("div", "beside", about, self._again(f"{self.index} {self.name}"))
        hint = HOW_TO_EDIT if self.turn.outcomes else NOTHING_TO_EDIT
        return join(tag("div", "hint", hint.of(language)), *map(self._field, self.turn.outcomes))

    def _again(self, value: str) -> Markup:
        title = ANSWER_AGAIN.of(self.language)
        return tag("button", "again", title, data_event="apply", data_value=value)

    def _field(self, call: Call) -> Markup:
        label = f"{RESULT_OF.of(self.language)} {call.name}"
        return tag(
            "div",
            f"field call {colour(call.number)}",
            calls.signature(call),
            tag(
                "div",
                "beside",
                tag("textarea", "", call.result, aria_label=label, rows=2),
                self._again(f"{self.index} {self.name} {call.number}"),
            ),
        )
