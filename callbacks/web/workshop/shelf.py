"""The list of tools, each with its definition, cost and switch. Visitors get it too."""

import json
from collections.abc import Callable, Collection, Sequence

import gradio as gr
from markupsafe import Markup

from callbacks.engine import notation
from callbacks.engine.text import Language, Text
from callbacks.engine.tool import Source, Tool
from callbacks.web import browser
from callbacks.web.chat_view import ChatView
from callbacks.web.page import LISTENER
from callbacks.web.render.html import Child, join, tag
from callbacks.web.workshop.controls import EVERY_CLICK, Action, place, row, switch

TOOLS = Text("Tools", "Ferramentas")
HEADING = Text("What the model can use", "O que o modelo pode usar")
TOTAL = Text(
    "{on} of {all} switched on. Their definitions take about {tokens} tokens (pieces of words) "
    "of what the model reads. Costs are estimates.",
    "{on} de {all} ligadas. Suas definições ocupam cerca de {tokens} tokens (pedaços de palavras) "
    "do que o modelo lê. Os custos são estimativas.",
)
COST = Text("≈ {} tokens (estimate)", "≈ {} tokens (estimativa)")
DEFINITION = Text("Definition", "Definição")
AS_READ = Text("As the model reads it", "Como o modelo a lê")
AS_JSON = Text("As JSON", "Em JSON")
ASKS_FIRST = Text("asks first", "pede permissão")
SOURCES: dict[Source, Text] = {
    "builtin": Text("built in", "embutida"),
    "catalogue": Text("catalogue", "catálogo"),
    "python": Text("Python", "Python"),
    "sheet": Text("spreadsheet", "planilha"),
    "formula": Text("formula", "fórmula"),
    "web": Text("web address", "endereço da web"),
    "mcp": Text("MCP", "MCP"),
    "workspace": Text("workspace", "pasta de trabalho"),
}
# The model reads the app's own tools in English. People get them in their language.
_IN_PORTUGUESE = {
    "weather": "Informa o tempo e a temperatura.",
    "search_products": "Lista os produtos da loja por tipo ou marca.",
    "get_price": "Informa o preço de um produto.",
    "calculate": "Faz uma conta.",
    "convert_units": "Converte um valor de uma unidade para outra.",
    "current_time": "Informa a data e a hora.",
    "search_web": "Pesquisa um assunto na web.",
    "list_files": "Lista os arquivos de uma pasta.",
    "read_file": "Lê o conteúdo de um arquivo.",
    "search_code": "Encontra os arquivos e as linhas que contêm um texto.",
    "write_file": "Salva um texto em um arquivo.",
    "run_command": "Executa um comando, como testes ou um linter.",
}


def purpose(tool: Tool, language: Language) -> Markup:
    is_ours = tool.source in ("builtin", "catalogue", "workspace")
    translation = _IN_PORTUGUESE.get(tool.name) if is_ours and language == "pt" else None
    return tag("p", "", translation or tool.description)


def _definition(tool: Tool, language: Language) -> Markup:
    whole = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return tag(
        "details",
        "",
        tag("summary", "", DEFINITION.of(language)),
        tag("div", "hint", AS_READ.of(language)),
        tag("pre", "", notation.definition(tool)),
        tag("div", "hint", AS_JSON.of(language)),
        tag("pre", "", json.dumps(whole, ensure_ascii=False, indent=2)),
    )


def _card(tool: Tool, on: bool, language: Language, controls: Child) -> Markup:
    inputs = ", ".join(tool.parameters.get("properties", {}))
    name = join(tag("b", "", tool.name), tag("span", "hint", f"({inputs})"))
    return tag(
        "article",
        "tool" if on else "tool is-off",
        row(
            switch(tag("span", "name", name), on, "switch", tool=tool.name),
            tag("span", "kind", SOURCES[tool.source].of(language)),
            tag("span", "badge", ASKS_FIRST.of(language)) if tool.needs_approval else None,
            tag("span", "time", COST.of(language).format(notation.token_cost(tool))),
        ),
        purpose(tool, language),
        tag("div", "tool-foot", _definition(tool, language), controls),
        data_tool=tool.name,
    )


def shelf_list(
    tools: Sequence[Tool],
    on: Collection[str],
    language: Language,
    controls: Callable[[Tool], Child] = lambda _: None,
) -> Markup:
    """The user's own tools come first."""
    costs = [notation.token_cost(tool) for tool in tools if tool.name in on]
    total = TOTAL.of(language).format(on=len(costs), all=len(tools), tokens=sum(costs))
    ordered = sorted(tools, key=lambda tool: (tool.source == "builtin", tool.source == "mcp"))
    return tag(
        "section",
        "stack",
        tag("h2", "", HEADING.of(language)),
        tag("div", "hint total", total),
        *(_card(tool, tool.name in on, language, controls(tool)) for tool in ordered),
    )


def refresh_examples(view: ChatView) -> None:
    """On the way back to an empty chat, offer the questions of the tools that are on by now."""

    def refresh(request: gr.Request) -> object:
        conversation = view.conversation(request)
        if conversation.turns or conversation.busy.locked():
            return gr.skip()
        return view.frame(conversation, browser.language_of(request))[view.log]

    view.page.tabs.change(refresh, None, view.log, **LISTENER)


def visitor_shelf(view: ChatView, offered: Callable[[], Sequence[Tool]]) -> None:
    """A section with the offered tools, whose switches hold for one conversation."""

    def show(request: gr.Request) -> Markup:
        tools = offered()
        on = {tool.name for tool in tools} - view.conversation(request).switched_off
        return shelf_list(tools, on, browser.language_of(request))

    def flip(event: gr.EventData, request: gr.Request) -> Markup:
        fields, off = Action.of(event, request).fields, view.conversation(request).switched_off
        if fields["on"]:
            off.discard(fields["tool"])
        elif any(tool.name == fields["tool"] for tool in offered()):
            off.add(fields["tool"])
        return show(request)

    with view.page.section("tools", TOOLS) as section:
        listed = place("shelf")
    view.page.on_show(show, [listed])
    section.select(show, None, listed, **LISTENER)
    listed.submit(flip, None, listed, **EVERY_CLICK)
    refresh_examples(view)
