"""The tools for a command that, unlike the page, cannot take up a server that is late."""

from callbacks.engine.text import Text
from callbacks.engine.tool import Tool
from callbacks.terminal.output import say
from callbacks.tools.shelf import Shelf


def ready_tools(shelf: Shelf, seconds: float) -> list[Tool]:
    shelf.mcp.wait(seconds)
    late = Text(
        f"It did not start within {seconds:g} s, so its tools are left out.",
        f"Ele não iniciou em {seconds:g} s, então as ferramentas dele ficam de fora.",
    )
    for server in shelf.mcp.statuses():
        if server.state in ("starting", "failed"):
            why, name = server.reason or late, server.name
            say(Text(f"MCP server {name}: {why.en}", f"Servidor MCP {name}: {why.pt}"), "yellow")
    shelf.check_without()
    return shelf.enabled()
