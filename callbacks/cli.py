"""The command line: reads the settings and joins the parts.

Each command imports what it needs, so that `--help` is instant and only the page loads Gradio.
"""

import sys
import threading
from pathlib import Path
from typing import Annotated, Any

import typer

from callbacks.engine.options import Options
from callbacks.engine.text import UserError
from callbacks.engine.tool import Tool
from callbacks.failures import explain
from callbacks.terminal import output
from callbacks.terminal.output import say, words

app = typer.Typer(
    help=words(
        "Tool calling for small local models. With no command, opens the chat in your browser.",
        "Ferramentas para modelos locais pequenos. Sem comando, abre o chat no navegador.",
    ),
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _option(flag: str, en: str, pt: str, metavar: str | None = None, **limits: Any) -> object:
    return typer.Option(flag, help=words(en, pt), metavar=metavar, show_default=False, **limits)


ModelName = Annotated[
    str | None,
    _option(
        "--model",
        "An Ollama model or a Hugging Face repository, downloaded if missing.",
        "Um modelo do Ollama ou um repositório do Hugging Face, baixado se faltar.",
        "NAME",
    ),
]
SampleData = Annotated[
    bool,
    _option(
        "--sample-data",
        "Tools give sample results and use no network.",
        "As ferramentas dão resultados de exemplo e não usam a rede.",
    ),
]
ToolPaths = Annotated[
    list[Path] | None,
    _option(
        "--tools",
        "Your own tools: a .py file, a spreadsheet or a folder. May be repeated.",
        "Suas ferramentas: um arquivo .py, uma planilha ou uma pasta. Pode ser repetido.",
        "PATH",
    ),
]
Think = Annotated[
    bool,
    _option(
        "--think",
        "Let the model think first, if it can.",
        "Deixa o modelo pensar antes, se ele souber.",
    ),
]
NativeTools = Annotated[
    bool,
    _option(
        "--native-tools",
        "Use the model's own tool format, if it has one.",
        "Usa o formato de ferramentas do próprio modelo, se houver.",
    ),
]
ContextTokens = Annotated[
    int | None,
    _option(
        "--context",
        "How many tokens the model can hold at once.",
        "Quantos tokens o modelo comporta de uma vez.",
        "TOKENS",
        ge=2048,
        le=1_048_576,
    ),
]
Port = Annotated[
    int | None, _option("--port", "The page's port.", "A porta da página.", "N", ge=1, le=65535)
]
NoBrowser = Annotated[
    bool, _option("--no-browser", "Do not open a browser.", "Não abre o navegador.")
]
AsJson = Annotated[
    bool, _option("--json", "Print the whole turn as JSON.", "Mostra a rodada inteira em JSON.")
]
Out = Annotated[
    Path, _option("--out", "Where to write the results.", "Onde gravar os resultados.", "RESULTS")
]


@app.callback(invoke_without_command=True)
def serve(
    context: typer.Context,
    model: ModelName = None,
    sample_data: SampleData = False,
    tools: ToolPaths = None,
    think: Think = False,
    native_tools: NativeTools = False,
    context_tokens: ContextTokens = None,
    port: Port = None,
    no_browser: NoBrowser = False,
) -> None:
    if command := context.invoked_subcommand:
        if any(context.params.values()):
            raise UserError(
                f"Options go after the command's name: {command} … --model NAME.",
                f"As opções vêm depois do nome do comando: {command} … --model NOME.",
            )
        return
    chosen, options = _tools(tools), _options(sample_data, think, native_tools)

    from callbacks import web
    from callbacks.ollama import Runtime
    from callbacks.terminal.progress import narrate
    from callbacks.tools import preload

    with Runtime(model, context_tokens=context_tokens) as runtime:
        threading.Thread(target=preload, daemon=True).start()
        threading.Thread(target=narrate, args=[runtime], daemon=True).start()
        web.serve(runtime, chosen, options, port=port, open_browser=not no_browser)


@app.command(help=words("Answer one question here.", "Responde a uma pergunta aqui."))
def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", show_default=False)],
    as_json: AsJson = False,
    model: ModelName = None,
    sample_data: SampleData = False,
    tools: ToolPaths = None,
    think: Think = False,
    native_tools: NativeTools = False,
    context_tokens: ContextTokens = None,
) -> None:
    from callbacks.api import open_chat
    from callbacks.engine.record import Turn
    from callbacks.terminal.progress import show_set_up
    from callbacks.terminal.turn import run_turn, write_as_json

    text = " ".join(question).strip()
    try:
        if not text:
            raise UserError(
                'The question is empty. Write it after the command: ask "What time is it?"',
                'A pergunta está vazia. Escreva-a depois do comando: ask "Que horas são?"',
            )
        options = _options(sample_data, think, native_tools, can_approve=output.can_ask())
        with open_chat(
            _tools(tools), options, model=model, context_tokens=context_tokens, watch=show_set_up
        ) as chat:
            turn = run_turn(chat, text, as_json=as_json)
    except Exception as error:
        turn = Turn(question=text, language=output.language(), error=explain(error))
    if as_json:
        write_as_json(turn)
    if turn.error:
        say(turn.error.of(turn.language), "red")
        raise typer.Exit(1)


@app.command(
    "eval",
    help=words(
        "Score a model on a file of cases, or on the built-in ones.",
        "Avalia um modelo com um arquivo de casos, ou com os casos incluídos.",
    ),
)
def evaluate(
    out: Out,
    cases: Annotated[Path | None, typer.Argument(metavar="[CASES]", show_default=False)] = None,
    model: ModelName = None,
    sample_data: Annotated[bool, typer.Option("--sample-data", hidden=True)] = True,
    tools: ToolPaths = None,
    think: Think = False,
    native_tools: NativeTools = False,
    context_tokens: ContextTokens = None,
) -> None:
    from callbacks import evaluation
    from callbacks.api import open_chat
    from callbacks.terminal.progress import show_set_up
    from callbacks.tools import preload

    if cases:
        cases.stat()  # A mistyped path should not cost a download first.
    # Without the owner's home city and language, so that scores compare between machines.
    options = Options(sample_data=sample_data, think=think, native_tools=native_tools)
    chosen = _tools(tools)
    preload()
    with open_chat(
        chosen, options, model=model, context_tokens=context_tokens, watch=show_set_up
    ) as chat:
        evaluation.evaluate(chat.model, chosen, options, cases, out)


def _tools(paths: list[Path] | None) -> list[Tool]:
    from callbacks.tools import builtin_tools, load_tools, merge_tools

    return merge_tools(builtin_tools(), load_tools(paths or ()))


def _options(
    sample_data: bool, think: bool, native_tools: bool, can_approve: bool = False
) -> Options:
    from callbacks.preferences import Preferences

    return Options(
        language=output.language(),
        sample_data=sample_data,
        home_city=Preferences.load().home_city,
        think=think,
        native_tools=native_tools,
        can_approve=can_approve,
    )


def main() -> None:
    output.use_utf8()
    try:
        app()
    except Exception as error:
        say(explain(error), "red")
        sys.exit(1)
