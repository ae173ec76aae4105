"""The command line: reads the settings and joins the parts.

Each command imports what it needs, so that `--help` is instant and only the page loads Gradio.
"""

import sys

import typer

from callbacks.cli.declaring import flattened
from callbacks.cli.page import serve
from callbacks.cli.questions import ask, evaluate
from callbacks.failures import explain
from callbacks.terminal.output import say, use_utf8, words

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
_ASK = words("Answer one question here.", "Responde a uma pergunta aqui.")
_EVAL = words(
    "Score a model on a file of cases, or on the built-in ones. It always uses sample data.",
    "Avalia um modelo com um arquivo de casos, ou com os incluídos. Sempre usa dados de exemplo.",
)
app.callback(invoke_without_command=True)(flattened(serve))
app.command("ask", help=_ASK)(flattened(ask))
app.command("eval", help=_EVAL)(flattened(evaluate))


def main() -> None:
    use_utf8()
    try:
        app()
    except Exception as error:
        say(explain(error), "red")
        sys.exit(1)
