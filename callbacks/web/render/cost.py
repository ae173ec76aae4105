"""What a turn cost: its time and its tokens. A figure that Ollama did not count has a ≈."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import takewhile

from babel.numbers import format_decimal
from markupsafe import Markup

from callbacks.engine import budget
from callbacks.engine.model import Message, Part
from callbacks.engine.record import Pass, Turn
from callbacks.engine.text import Language, Text
from callbacks.web.render.html import Child, colour, duration, join, tag
from callbacks.web.render.panels import PASS
from callbacks.web.render.seen import NO_PASS, PARTS, pass_title

TITLE = Text("What it cost", "Quanto custou")
TIME = Text("Time", "Tempo")
TOKENS = Text("Tokens", "Tokens")
WHAT_TOKENS_ARE = Text(
    "A token is a word or a piece of one. Figures with ≈ are estimates; Ollama counted the rest.",
    "Um token é uma palavra ou um pedaço dela. Números com ≈ são estimativas; "
    "os outros foram contados pelo Ollama.",
)
READ = Text("Read in all", "Total lido")
REUSED = Text("Reused from the pass before", "Reaproveitado da passagem anterior")
WRITTEN = Text("Written by the model", "Escrito pelo modelo")
CONTEXT = Text("How full the context is", "Quanto do contexto está ocupado")
WHAT_CONTEXT_IS = Text(
    "The context is all that the model can hold at once. Old turns are left out to make room.",
    "O contexto é tudo o que cabe no modelo de uma vez. Perguntas antigas saem para abrir espaço.",
)
OF = Text("of", "de")
PREPARING = Text("Getting ready", "Preparação")
_NOTICEABLE_SECONDS = 0.05


@dataclass(frozen=True)
class Tokens:
    parts: dict[Part, int]
    read: int
    written: int
    reused: int | None
    """None for a conversation's first pass."""
    is_counted: bool
    """Whether `read` and `written` come from Ollama, which says nothing of a pass cut short."""


@lru_cache(maxsize=512)
def _estimate(content: str) -> int:
    """Most messages recur in every pass."""
    return budget.cost([Message("user", content)])


def count(question: str, model_pass: Pass, before: Pass | None) -> Tokens:
    messages, usage = model_pass.messages, model_pass.usage
    sizes = [_estimate(message.content) for message in messages]
    estimate = sum(sizes)
    read = usage.prompt_tokens if usage else estimate
    scale = min(1, read / max(estimate, 1))
    sized = list(zip(messages, sizes, strict=True))
    parts = {part: int(scale * sum(n for m, n in sized if m.part == part)) for part in PARTS}
    if not parts["question"]:
        # After a call, the question stands in one message with the results.
        parts["question"] = min(int(scale * _estimate(question)), parts["results"])
        parts["results"] -= parts["question"]
    # What Ollama counted beyond the messages is its template, with any native definitions.
    parts["tools"] += read - sum(parts.values())
    reused = None
    if before:
        pairs = zip(messages, before.messages, strict=False)
        same = takewhile(lambda p: (p[0].role, p[0].content) == (p[1].role, p[1].content), pairs)
        shared = len(list(same))
        reused = read - int(scale * sum(sizes[shared:])) if shared else 0
    output = model_pass.thinking + model_pass.text
    written = usage.output_tokens if usage else budget.estimate(output)
    return Tokens(parts, read, written, reused, usage is not None)


def _figure(number: int | None, is_counted: bool, language: Language) -> str:
    if number is None:
        return "–"
    sign = "" if is_counted or not number else "≈\u00a0"
    return f"{sign}{format_decimal(number, locale=language)}"


def _bar(classes: str, start: float, length: float, whole: float) -> Markup:
    left, width = (min(max(figure / max(whole, 1e-6), 0), 1) for figure in (start, length))
    return tag("span", f"bar {classes}", style=f"left:{left:.1%};width:{width:.1%}")


def _timeline(turn: Turn, language: Language) -> Markup:
    def row(title: str, classes: str, started: float, seconds: float) -> Markup:
        return join(
            tag("span", "", title),
            tag("span", "track", _bar(classes, started, seconds, turn.seconds)),
            tag("span", "time", duration(seconds, language)),
        )

    rows, run = [], {call.number for call in turn.calls_run}
    if (began := turn.passes[0].started) > _NOTICEABLE_SECONDS:
        rows.append(row(PREPARING.of(language), "is-idle", 0, began))
    for number, step in enumerate(turn.passes, 1):
        rows.append(row(pass_title(number, step, language), "", step.started, step.seconds))
        rows += [
            row(f"{call.name}()", f"is-call {colour(call.number)}", call.started, call.seconds)
            for call in step.calls
            if call.number in run
        ]
    return tag("div", "timeline", *rows)


def _table(counts: Sequence[Tokens], language: Language) -> Markup:
    def row(classes: str, title: Text, figures: list[tuple[int | None, bool]]) -> Markup:
        cells = (tag("td", "", _figure(*figure, language)) for figure in figures)
        return tag("tr", classes, tag("th", "", title.of(language), scope="row"), *cells)

    titles = (f"{PASS.of(language)} {number}" for number in range(1, len(counts) + 1))
    head = tag("tr", "", tag("td", ""), *(tag("th", "", title, scope="col") for title in titles))
    rows = [
        *(
            row(f"part-{part}", title, [(tokens.parts[part], False) for tokens in counts])
            for part, title in PARTS.items()
        ),
        row("total", READ, [(tokens.read, tokens.is_counted) for tokens in counts]),
        row("reused", REUSED, [(tokens.reused, False) for tokens in counts]),
        row("total part-output", WRITTEN, [(t.written, t.is_counted) for t in counts]),
    ]
    return tag("div", "scrolls", tag("table", "tokens", tag("tbody", "", head, *rows)))


def _context(counts: Sequence[Tokens], size: int, language: Language) -> Markup:
    fullest = max(counts, key=lambda tokens: tokens.read + tokens.written)
    bars, used = [], 0
    for part, tokens in [*fullest.parts.items(), ("output", fullest.written)]:
        bars.append(_bar(f"part-{part}", used, tokens, size) if tokens else None)
        used += tokens
    figures = _figure(used, fullest.is_counted, language), _figure(size, True, language)
    amount = f"{figures[0]} {OF.of(language)} {figures[1]} tokens ({used / size:.0%})"
    return _section(
        CONTEXT.of(language),
        tag("div", "track gauge", *bars),
        tag("div", "fullness", amount),
        tag("div", "hint", WHAT_CONTEXT_IS.of(language)),
    )


def _section(title: str, *children: Child) -> Markup:
    return tag("section", "stack", tag("h3", "", title), *children)


def cost(
    turn: Turn, earlier: Turn | None, context_tokens: int | None, language: Language
) -> Markup:
    """`earlier` is the turn before this one."""
    if not turn.passes:
        return tag("div", "hint", NO_PASS.of(language))
    before = earlier.passes[-1] if earlier and earlier.passes else None
    counts = list(map(partial(count, turn.question), turn.passes, [before, *turn.passes]))
    return join(
        _section(
            f"{TIME.of(language)}: {duration(turn.seconds, language)}", _timeline(turn, language)
        ),
        _section(
            TOKENS.of(language),
            tag("div", "hint", WHAT_TOKENS_ARE.of(language)),
            _table(counts, language),
        ),
        _context(counts, context_tokens, language) if context_tokens else None,
    )
