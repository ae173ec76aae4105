"""MCP servers: the form that takes their configuration, their states, and trust."""

from collections.abc import Sequence

from markupsafe import Markup

from callbacks.engine.text import Language, Text
from callbacks.tools.mcp import ServerStatus
from callbacks.tools.mcp.config import EXAMPLE
from callbacks.web.render.html import Child, join, tag
from callbacks.web.workshop import controls
from callbacks.web.workshop.controls import CANCEL, button, field, row, switch, text_box

SERVERS = Text("MCP servers", "Servidores MCP")
ADD_TITLE = Text("From an MCP server", "A partir de um servidor MCP")
CONFIGURATION = Text("Configuration", "Configuração")
CONFIGURATION_HINT = Text(
    "The same JSON as in Claude Desktop or Cursor. Connecting runs the commands in it on this "
    "computer, so paste only what you trust.",
    "O mesmo JSON do Claude Desktop ou do Cursor. Conectar executa neste computador os comandos "
    "que ele contém, então cole apenas o que for de confiança.",
)
CONNECT = Text("Connect", "Conectar")
RESTART = Text("Restart", "Reiniciar")
REMOVE = Text("Remove", "Remover")
TRUST_ALL = Text("Run all its tools without asking", "Executar todas as suas ferramentas sem pedir")
TRUST = Text("Run without asking", "Executar sem pedir")
READ_ONLY = Text("The server says that it only reads.", "O servidor diz que ela apenas lê.")
STATES = {
    "starting": Text("starting…", "iniciando…"),
    "ready": Text("ready", "pronto"),
    "failed": Text("failed", "falhou"),
    "disabled": Text("disabled", "desativado"),
}


def paste_form(pasted: str, language: Language, error: Text | None = None) -> Markup:
    box = text_box("configuration", pasted, EXAMPLE, lines=8)
    return controls.bench(
        "paste",
        ADD_TITLE.of(language),
        controls.form(
            field(CONFIGURATION.of(language), box, CONFIGURATION_HINT.of(language)),
            controls.problem(error, language),
            row(
                button(CONNECT.of(language), "connect", "primary"),
                button(CANCEL.of(language), "close"),
            ),
        ),
    )


def _card(server: ServerStatus, language: Language) -> Markup:
    name = server.name
    trusts_all = server.trusted and all(tool.trusted for tool in server.tools)
    return tag(
        "article",
        "tool",
        row(
            tag("b", "name", name),
            tag("span", f"badge is-{server.state}", STATES[server.state].of(language)),
        ),
        tag("div", "name hint", server.address),
        tag("div", "remark is-failed", server.reason.of(language)) if server.reason else None,
        tag(
            "div",
            "tool-foot",
            switch(TRUST_ALL.of(language), trusts_all, "trust", server=name),
            row(
                button(RESTART.of(language), "restart", server=name),
                button(REMOVE.of(language), "ask_to_remove", server=name)
                if server.removable
                else None,
            ),
        ),
        data_server=name,
    )


def server_list(servers: Sequence[ServerStatus], language: Language) -> Markup:
    heading = tag("h2", "", SERVERS.of(language)) if servers else None
    return tag("section", "stack", heading, *(_card(server, language) for server in servers))


def trust_controls(servers: Sequence[ServerStatus], name: str, language: Language) -> Child:
    """For the shelf's card of the tool called `name`, if a server offers it."""
    return join(
        *(
            join(
                tag("span", "hint", READ_ONLY.of(language)) if tool.read_only_hint else None,
                switch(TRUST.of(language), tool.trusted, "trust", server=server.name, tool=name),
            )
            for server in servers
            for tool in server.tools
            if tool.name == name
        )
    )
