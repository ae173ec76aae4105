"""The three panels that show how a turn went."""

from collections.abc import Callable
from dataclasses import dataclass

from markupsafe import Markup

from callbacks.engine.record import Call, Pass, Turn
from callbacks.engine.text import Language, Text
from callbacks.web.render import calls
from callbacks.web.render.answer import answer
from callbacks.web.render.bubbles import ending
from callbacks.web.render.html import Child, join, tag

PASS = Text("Pass", "Passagem")
THINKING = Text("Thinking", "Raciocínio")
NOTE_KINDS = {"repair": Text("Repair", "Reparo"), "cut": Text("Cut", "Corte")}
AS_WRITTEN = Text("As the model wrote it", "Como o modelo escreveu")
AS_CHECKED = Text("After checking", "Depois da conferência")
TOOL_WORDING = Text("In the tools' own words", "Nas palavras das ferramentas")
NO_TOOL = Text(
    "No tool ran, so there was nothing to substitute.",
    "Nenhuma ferramenta foi usada, então não houve o que substituir.",
)


def caption(*children: Child) -> Markup:
    return tag("div", "caption", *children)


def _heading(turn: Turn, model_pass: Pass, language: Language) -> Markup | None:
    """The pass's place in the turn, where there is more than the usual one round."""
    if len(turn.rounds) < 2:
        return None
    number = next(n for n, other in enumerate(turn.passes, 1) if other is model_pass)
    repair = f" · {NOTE_KINDS['repair'].of(language)}" if model_pass.kind == "repair" else None
    return caption(f"{PASS.of(language)} {number}", repair)


def thinking(model_pass: Pass, language: Language) -> Markup | None:
    if not model_pass.thinking:
        return None
    return tag("div", "thinking", caption(THINKING.of(language)), model_pass.thinking)


def _notes(model_pass: Pass, language: Language) -> Markup:
    return join(
        *(
            tag(
                "div",
                f"remark {note.kind}",
                tag("b", "", f"{NOTE_KINDS[note.kind].of(language)}: "),
                note.text.of(language),
            )
            for note in model_pass.notes
        )
    )


def _text(model_pass: Pass, show: Callable[[Call], str]) -> Markup | None:
    pieces = [
        piece if isinstance(piece, str) else calls.highlight(piece, show(piece))
        for piece in model_pass.pieces()
    ]
    return tag("div", "raw", *pieces) if pieces else None


def _as_written(model_pass: Pass) -> Markup | None:
    return _text(model_pass, lambda call: model_pass.text[call.start : call.end])


def first_pass(turn: Turn, language: Language) -> Markup:
    return join(
        *(
            join(
                _heading(turn, model_pass, language),
                thinking(model_pass, language),
                _as_written(model_pass),
                _notes(model_pass, language),
            )
            for model_pass in turn.rounds
        )
    )


def substituted(turn: Turn, language: Language) -> Markup:
    if not turn.calls and turn.status != "running":
        return tag("div", "hint", NO_TOOL.of(language))
    return join(
        *(
            join(
                _heading(turn, model_pass, language),
                _text(model_pass, lambda call: call.result or "…"),
                *(calls.card(call, language) for call in model_pass.calls),
            )
            for model_pass in turn.rounds
            if model_pass.calls
        )
    )


def final_answer(turn: Turn, language: Language) -> Markup:
    parts: list[Child] = []
    mended = False
    for model_pass in turn.passes:
        if model_pass.kind != "answer" or model_pass.calls:
            continue
        parts.append(thinking(model_pass, language))
        streaming = turn.status == "running" and model_pass is turn.passes[-1]
        if streaming and not model_pass.notes:
            return join(*parts, tag("div", "answer draft", model_pass.text.lstrip()))
        if model_pass.text.strip() not in ("", turn.answer.strip()):
            mended = True
            parts += [_heading(turn, model_pass, language), caption(AS_WRITTEN.of(language))]
            parts.append(_as_written(model_pass))
        parts.append(_notes(model_pass, language))
    if turn.answer and (mended or turn.fixed_wording):
        parts.append(caption((TOOL_WORDING if turn.fixed_wording else AS_CHECKED).of(language)))
    return join(*parts, answer(turn), ending(turn, language))


@dataclass(frozen=True)
class Panel:
    name: str
    title: Text
    hint: Text
    body: Callable[[Turn, Language], Markup]

    def render(self, turn: Turn | None, language: Language) -> Markup:
        body = self.body(turn, language) if turn else None
        return tag("div", "panel-body", body or tag("div", "hint", self.hint.of(language)))


PANELS = (
    Panel(
        "first-pass",
        Text("First pass", "Primeira passagem"),
        Text(
            "Exactly what the model writes. Where it needs a fact, it leaves a placeholder.",
            "Exatamente o que o modelo escreve. Onde precisa de um dado, ele deixa um marcador.",
        ),
        first_pass,
    ),
    Panel(
        "substituted",
        Text("Substituted text", "Texto substituído"),
        Text(
            "Each placeholder runs a Python function, and the result takes its place.",
            "Cada marcador executa uma função Python, e o resultado entra no lugar dele.",
        ),
        substituted,
    ),
    Panel(
        "final-answer",
        Text("Final answer", "Resposta final"),
        Text(
            "The model reads the results and answers. Values from a tool are highlighted.",
            "O modelo lê os resultados e responde. Valores das ferramentas ficam em destaque.",
        ),
        final_answer,
    ),
)
