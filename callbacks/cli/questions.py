"""The commands that need no page: `ask` and `eval`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from callbacks.cli.common import Common
from callbacks.cli.declaring import option
from callbacks.engine.options import Options
from callbacks.engine.text import UserError
from callbacks.failures import explain
from callbacks.terminal.output import language, say

if TYPE_CHECKING:
    from callbacks.engine.chat import Chat

# Seconds given to MCP servers to start.
ASK_WAITS, EVAL_WAITS = 20, 90

AsJson = Annotated[
    bool, option("--json", "Print the whole turn as JSON.", "Mostra a rodada inteira em JSON.")
]
Out = Annotated[
    Path, option("--out", "Where to write the results.", "Onde gravar os resultados.", "RESULTS")
]


def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", show_default=False)],
    *,
    as_json: AsJson = False,
    common: Common,
) -> None:
    from callbacks.engine.record import Turn
    from callbacks.terminal.turn import run_turn, write_as_json

    text = " ".join(question).strip()
    try:
        if not text:
            raise UserError(
                'The question is empty. Write it after the command: ask "What time is it?"',
                'A pergunta está vazia. Escreva-a depois do comando: ask "Que horas são?"',
            )
        with _chat(common, common.owners_options(), ASK_WAITS, remembered=True) as chat:
            turn = run_turn(chat, text, as_json=as_json)
    except Exception as error:
        turn = Turn(question=text, language=language(), error=explain(error))
    if as_json:
        write_as_json(turn)
    if turn.error:
        say(turn.error.of(turn.language), "red")
        raise typer.Exit(1)


def evaluate(
    cases: Annotated[Path | None, typer.Argument(metavar="[CASES]", show_default=False)] = None,
    *,
    out: Out,
    common: Common,
) -> None:
    from callbacks import evaluation
    from callbacks.tools import preload

    if cases:
        cases.stat()  # A mistyped path should not cost a download first.
    # Without the owner's home city, language and saved tools, so that scores compare.
    options = Options(sample_data=True, think=common.think, native_tools=common.native_tools)
    with _chat(common, options, EVAL_WAITS, remembered=False) as chat:
        preload()
        evaluation.evaluate(chat.model, chat.tools, options, cases, out)


@contextmanager
def _chat(common: Common, options: Options, waits: float, *, remembered: bool) -> Iterator["Chat"]:
    from callbacks.api import open_chat
    from callbacks.terminal.progress import show_set_up
    from callbacks.terminal.tools import ready_tools

    with (
        common.shelf(remembered=remembered) as shelf,
        open_chat(
            ready_tools(shelf, waits),
            options,
            model=common.model,
            context_tokens=common.context_tokens,
            watch=show_set_up,
        ) as chat,
    ):
        yield chat
