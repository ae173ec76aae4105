"""The command line: reads the settings and joins the parts.

Each command imports what it needs, so that `--help` is instant and only the page loads Gradio.
"""

import os
import sys
import threading
from getpass import getpass
from pathlib import Path
from typing import Annotated, Any

import typer

from callbacks.engine.options import Options
from callbacks.engine.text import UserError
from callbacks.failures import explain
from callbacks.terminal import output
from callbacks.terminal.output import say, words

# Seconds given to MCP servers to start.
ASK_WAITS, EVAL_WAITS = 20, 90

PASSWORD_VARIABLE = "CALLBACK_CHAT_SHARE_PASSWORD"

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
McpFile = Annotated[
    Path | None,
    _option(
        "--mcp",
        "MCP servers, in the JSON of Claude Desktop or Cursor.",
        "Servidores MCP, no JSON do Claude Desktop ou do Cursor.",
        "FILE",
    ),
]
Workspace = Annotated[
    Path | None,
    _option(
        "--workspace",
        "A folder whose files the model may read, and change with your approval.",
        "Uma pasta cujos arquivos o modelo pode ler, e alterar com a sua aprovação.",
        "DIR",
    ),
]
Trust = Annotated[
    list[str] | None,
    _option(
        "--trust",
        "Run this MCP server's tools without asking, this time. May be repeated.",
        "Executa as ferramentas deste servidor MCP sem perguntar, desta vez. Pode ser repetido.",
        "SERVER",
    ),
]
Without = Annotated[
    list[str] | None,
    _option(
        "--without",
        "Switch a tool off, this time. May be repeated.",
        "Desliga uma ferramenta, desta vez. Pode ser repetido.",
        "TOOL",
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
Share = Annotated[
    bool,
    _option(
        "--share",
        "Open a temporary public link for visitors.",
        "Abre um link público temporário para visitantes.",
    ),
]
ShareWifi = Annotated[
    bool,
    _option(
        "--share-wifi",
        "Offer the visitors' page on the local network instead.",
        "Oferece a página dos visitantes na rede local, em vez do link público.",
    ),
]
ShareMinutes = Annotated[
    int | None,
    _option(
        "--share-minutes",
        "How long the link lasts: 120 unless set.",
        "Quanto tempo o link dura: 120, se não for indicado.",
        "N",
        ge=1,
    ),
]
SharePassword = Annotated[
    bool,
    _option(
        "--share-password",
        f"Ask here for the visitors' password. {PASSWORD_VARIABLE} also sets it.",
        f"Pergunta aqui a senha dos visitantes. {PASSWORD_VARIABLE} também a define.",
    ),
]
ShareTools = Annotated[
    list[str] | None,
    _option(
        "--share-tool",
        "Let visitors use this tool of yours. May be repeated.",
        "Deixa os visitantes usarem esta ferramenta sua. Pode ser repetido.",
        "TOOL",
    ),
]
TurnsAtOnce = Annotated[
    int | None,
    _option(
        "--turns-at-once",
        "How many visitors are answered at once: 1 unless set.",
        "Quantos visitantes são atendidos ao mesmo tempo: 1, se não for indicado.",
        "N",
        ge=1,
        le=64,
    ),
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
    mcp: McpFile = None,
    workspace: Workspace = None,
    trust: Trust = None,
    without: Without = None,
    think: Think = False,
    native_tools: NativeTools = False,
    context_tokens: ContextTokens = None,
    port: Port = None,
    no_browser: NoBrowser = False,
    share: Share = False,
    share_wifi: ShareWifi = False,
    share_minutes: ShareMinutes = None,
    share_password: SharePassword = False,
    share_tools: ShareTools = None,
    turns_at_once: TurnsAtOnce = None,
) -> None:
    if command := context.invoked_subcommand:
        if any(context.params.values()):
            raise UserError(
                f"Options go after the command's name: {command} … --model NAME.",
                f"As opções vêm depois do nome do comando: {command} … --model NOME.",
            )
        return
    is_shared = share or share_wifi
    if (share_minutes or share_password) and not is_shared:
        raise UserError(
            "--share-minutes and --share-password need --share or --share-wifi.",
            "--share-minutes e --share-password precisam de --share ou --share-wifi.",
        )
    password = _password(share_password)
    options = _options(sample_data, think, native_tools)

    from callbacks.ollama import Runtime
    from callbacks.preferences import Preferences
    from callbacks.terminal.progress import narrate
    from callbacks.tools import preload
    from callbacks.tools.shelf import Shelf

    with (
        Shelf(
            tools or (), workspace=workspace, mcp=mcp, trust=trust or (), without=without or ()
        ) as shelf,
        Runtime(model or Preferences.load().model, context_tokens=context_tokens) as runtime,
    ):
        from callbacks import web
        from callbacks.web.sharing import USUAL_MINUTES, Limits, Sharing, Terms

        threading.Thread(target=preload, daemon=True).start()
        threading.Thread(target=narrate, args=[runtime], daemon=True).start()
        terms = Terms(share_wifi, share_minutes or USUAL_MINUTES, password) if is_shared else None
        with Sharing(runtime, shelf.enabled, Limits(turns_at_once=turns_at_once or 1)) as sharing:
            sharing.offer.tick(share_tools or ())
            web.serve(
                runtime,
                shelf,
                options,
                port=port,
                open_browser=not no_browser,
                sharing=sharing,
                share=terms,
            )


@app.command(help=words("Answer one question here.", "Responde a uma pergunta aqui."))
def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", show_default=False)],
    as_json: AsJson = False,
    model: ModelName = None,
    sample_data: SampleData = False,
    tools: ToolPaths = None,
    mcp: McpFile = None,
    workspace: Workspace = None,
    trust: Trust = None,
    without: Without = None,
    think: Think = False,
    native_tools: NativeTools = False,
    context_tokens: ContextTokens = None,
) -> None:
    from callbacks.api import open_chat
    from callbacks.engine.record import Turn
    from callbacks.terminal.progress import show_set_up
    from callbacks.terminal.tools import ready_tools
    from callbacks.terminal.turn import run_turn, write_as_json
    from callbacks.tools.shelf import Shelf

    text = " ".join(question).strip()
    try:
        if not text:
            raise UserError(
                'The question is empty. Write it after the command: ask "What time is it?"',
                'A pergunta está vazia. Escreva-a depois do comando: ask "Que horas são?"',
            )
        options = _options(sample_data, think, native_tools, can_approve=output.can_ask())
        with (
            Shelf(
                tools or (), workspace=workspace, mcp=mcp, trust=trust or (), without=without or ()
            ) as shelf,
            open_chat(
                ready_tools(shelf, ASK_WAITS),
                options,
                model=model,
                context_tokens=context_tokens,
                watch=show_set_up,
            ) as chat,
        ):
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
    mcp: McpFile = None,
    workspace: Workspace = None,
    trust: Trust = None,
    without: Without = None,
    think: Think = False,
    native_tools: NativeTools = False,
    context_tokens: ContextTokens = None,
) -> None:
    from callbacks import evaluation
    from callbacks.api import open_chat
    from callbacks.terminal.progress import show_set_up
    from callbacks.terminal.tools import ready_tools
    from callbacks.tools import preload
    from callbacks.tools.shelf import Shelf

    if cases:
        cases.stat()  # A mistyped path should not cost a download first.
    # Without the owner's home city, language and saved tools, so that scores compare.
    options = Options(sample_data=sample_data, think=think, native_tools=native_tools)
    with (
        Shelf(
            tools or (),
            workspace=workspace,
            mcp=mcp,
            trust=trust or (),
            without=without or (),
            remembered=False,
        ) as shelf,
        open_chat(
            ready_tools(shelf, EVAL_WAITS),
            options,
            model=model,
            context_tokens=context_tokens,
            watch=show_set_up,
        ) as chat,
    ):
        preload()
        evaluation.evaluate(chat.model, chat.tools, options, cases, out)


def _password(is_wanted: bool) -> str:
    """Never an argument, which other users and the shell's history could read."""
    password = os.environ.get(PASSWORD_VARIABLE, "").strip()
    if is_wanted and not password and output.can_ask():
        password = getpass(words("Password for visitors: ", "Senha dos visitantes: ")).strip()
    if is_wanted and not password:
        raise UserError(
            f"No password was given. Type one in a terminal, or set {PASSWORD_VARIABLE}.",
            f"Nenhuma senha foi dada. Digite uma no terminal, ou defina {PASSWORD_VARIABLE}.",
        )
    return password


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
