"""Which tools visitors get, and what those may tell them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from callbacks.engine.text import Text, UserError
from callbacks.engine.tool import Arguments, Context, Result, Tool
from callbacks.tools import builtin_tools

NEVER_SHARED = Text(
    "Tools that need approval and workspace tools cannot be shared. Nor can MCP tools, even "
    "trusted ones: the app cannot check that they change nothing.",
    "Ferramentas que pedem aprovação e as da pasta de trabalho não podem ser compartilhadas. Nem "
    "as de MCP, mesmo as de confiança: o aplicativo não tem como conferir que elas nada alteram.",
)
# A folder's name may hold spaces, so the whole message goes rather than the path alone.
_PLACE = re.compile(r"(?<![\w/])(?:~|\.{1,2})?/[^\s/\d]|\w/\S+\.\w|\\|://")


def may_be_shared(tool: Tool) -> bool:
    """What an MCP tool does is only its server's word, even once the owner trusts it."""
    return not tool.needs_approval and tool.source not in ("builtin", "workspace", "mcp")


class Offer:
    def __init__(self, owners_tools: Callable[[], Sequence[Tool]]) -> None:
        self._owners_tools = owners_tools
        self._builtin = {tool.name: tool for tool in builtin_tools()}
        self._ticked: set[tuple[str, ...]] = set()

    def choices(self) -> list[Tool]:
        return [tool for tool in self._owners_tools() if may_be_shared(tool)]

    def is_ticked(self, tool: Tool) -> bool:
        return may_be_shared(tool) and _identity(tool) in self._ticked

    def tick(self, names: Iterable[str]) -> None:
        """Offer these, and no other of the owner's own."""
        choices = {tool.name: tool for tool in self.choices()}
        try:
            self._ticked = {_identity(choices[name]) for name in names}
        except KeyError as error:
            name, known = error.args[0], ", ".join(choices)
            raise UserError(
                f"“{name}” is not a tool that can be shared. Those that can: {known or 'none'}. "
                f"{NEVER_SHARED.en}",
                f"“{name}” não é uma ferramenta que se possa compartilhar. "
                f"As que podem: {known or 'nenhuma'}. {NEVER_SHARED.pt}",
            ) from None

    def tools(self) -> list[Tool]:
        """A built-in tool stands in for an unticked one that took its name."""
        offered = (
            _discreet(tool) if self.is_ticked(tool) else self._builtin.get(tool.name)
            for tool in self._owners_tools()
        )
        return [tool for tool in offered if tool]


def _identity(tool: Tool) -> tuple[str, ...]:
    """More than the name, so that a tick does not pass to another tool that takes it."""
    return tool.name, tool.source, tool.description


def _discreet(tool: Tool) -> Tool:
    """The tool, less its file's name and whatever its failures say about this computer."""
    failed = Text(f"{tool.name} failed. Try again.", f"{tool.name} falhou. Tente de novo.")

    def run(arguments: Arguments, context: Context) -> Result:
        try:
            return replace(tool.run(arguments, context), credit="")
        except UserError as error:
            if _PLACE.search(f"{error.text.en} {error.text.pt}"):
                error.text = failed
            raise
        except BaseException:  # A user's tool may raise anything, SystemExit too.
            raise UserError(failed.en, failed.pt) from None

    return replace(tool, run=run)
