"""Questions to click on an empty chat."""

from collections.abc import Sequence

from markupsafe import Markup

from callbacks.engine.text import Language, Text
from callbacks.engine.tool import Tool
from callbacks.web.render.html import colour, tag

MOST_SHOWN = 8
WELCOME = Text("Ask, and watch the tools work", "Pergunte e veja as ferramentas em ação")
INVITATION = Text(
    "Type a question of your own, or try one of these.",
    "Escreva sua própria pergunta, ou experimente uma destas.",
)
FOR_BUILTIN = {
    "weather": Text("What's the weather in Porto today?", "Como está o tempo em Curitiba hoje?"),
    "get_price": Text("Tell me the price of the Odyssey", "Me diga o preço do Odyssey"),
    "calculate": Text("Work out 1250 / 8 for me", "Faça a conta 1250 / 8"),
    "convert_units": Text("Turn 5 gallons into litres", "Passe 5 galões para litros"),
    "current_time": Text("Tell me the time in Nairobi", "Me diga a hora em Luanda"),
    "search_web": Text("Search the web for Ada Lovelace", "Pesquise na web sobre Santos Dumont"),
}


def _question(tool: Tool, language: Language) -> str | None:
    if tool.source == "builtin":
        return FOR_BUILTIN[tool.name].of(language) if tool.name in FOR_BUILTIN else None
    return tool.examples[0].question if tool.examples else None


def welcome(tools: Sequence[Tool], language: Language) -> Markup:
    """One question for each tool that has any, the user's own tools first."""
    offers = [
        (tool.name, question)
        for tool in sorted(tools, key=lambda tool: tool.source == "builtin")
        if (question := _question(tool, language))
    ]
    buttons = (
        tag(
            "button",
            "example",
            tag("span", f"chip {colour(number)}", name),
            tag("span", "", question),
            data_event="submit",
            data_value=question,
        )
        for number, (name, question) in enumerate(offers[:MOST_SHOWN])
    )
    return tag(
        "div",
        "welcome",
        tag("h2", "", WELCOME.of(language)),
        tag("div", "hint", INVITATION.of(language)) if offers else None,
        tag("div", "examples", *buttons),
    )
