"""The `eval` command: a progress bar, results written as they come, then failures and a table."""

import statistics
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import track
from rich.table import Table

from callbacks.engine.chat import Chat
from callbacks.engine.model import Model
from callbacks.engine.options import Options
from callbacks.engine.text import UserError
from callbacks.engine.tool import Tool
from callbacks.evaluation.running import run_case, tools_of
from callbacks.evaluation.scoring import fault
from callbacks.evaluation.suite import DEFAULT_SUITE, Case, Outcome, read_cases

Scored = Sequence[tuple[Case, Outcome]]


def evaluate(
    model: Model, tools: Sequence[Tool], options: Options, cases: Path | None, out: Path
) -> None:
    source = cases or DEFAULT_SUITE
    suite = read_cases(source)
    if out.exists() and out.samefile(source):
        raise UserError(
            f"{out} holds the cases. Give --out another file.",
            f"{out} contém os casos. Indique outro arquivo em --out.",
        )
    try:
        results = out.open("w", encoding="utf-8")
    except OSError as error:
        raise UserError(
            f"Cannot write {out}: {error.strerror}. Give --out another file.",
            f"Não foi possível gravar {out}: {error.strerror}. Indique outro arquivo em --out.",
        ) from None
    scored = []
    with results:
        Chat(model, tools_of(suite[0], tools), options).warm()
        for case in track(suite, "Cases", console=Console(stderr=True), auto_refresh=False):
            outcome = run_case(case, model, tools, options)
            print(outcome.model_dump_json(exclude_none=True), file=results, flush=True)
            scored.append((case, outcome))
    show(scored)


def show(scored: Scored) -> None:
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    for case, outcome in scored:
        if problem := fault(case, outcome):
            console.print(f"{case.id!r}: {problem!r}", style="bold")
            console.print(f"  question    {case.turns[-1]!r}")
            console.print(f"  first pass  {outcome.first_pass!r}")
            console.print(f"  answer      {outcome.answer!r}")
    table = Table("Kind", "English", "Portuguese", "All")
    for kind in [*dict.fromkeys(case.kind for case, _ in scored), None]:
        rows = [(case, outcome) for case, outcome in scored if kind in (case.kind, None)]
        by_language = ([row for row in rows if row[0].language == key] for key in ("en", "pt"))
        table.add_row(kind or "total", *map(share_right, by_language), share_right(rows))
    console.print(table)
    needless = [bool(o.calls) for case, o in scored if not (case.expect.tools or case.expect.calls)]
    fixed = sum(outcome.fixed_wording for _, outcome in scored)
    console.print(f"Median time to the finished answer: {median_seconds(scored):.2f} s")
    console.print(f"Needed no tool and called one: {_share(sum(needless), len(needless))}")
    console.print(f"Answers with fixed wording: {_share(fixed, len(scored))}")


def share_right(scored: Scored) -> str:
    return _share(sum(fault(case, outcome) is None for case, outcome in scored), len(scored))


def median_seconds(scored: Scored) -> float:
    return statistics.median(outcome.seconds for _, outcome in scored)


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} {part / whole:.0%}" if whole else "-"
