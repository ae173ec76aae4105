"""Every source of tools joined, with the owner's on/off switches."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from pydantic import Field

from callbacks.engine.text import UserError
from callbacks.engine.tool import Tool
from callbacks.stored import Stored
from callbacks.tools.builtin import builtin_tools
from callbacks.tools.loading import load_tools, merge_tools
from callbacks.tools.made import ToolStore
from callbacks.tools.mcp import McpServers
from callbacks.tools.workspace import workspace_tools


class _Switches(Stored):
    file_name = "switches.json"
    off: set[str] = Field(default_factory=set)


class Shelf:
    """Ask it afresh for each turn: tools come and go. No method waits for a server."""

    def __init__(
        self,
        paths: Iterable[Path] = (),
        *,
        workspace: Path | None = None,
        mcp: Path | None = None,
        trust: Iterable[str] = (),
        without: Iterable[str] = (),
        remembered: bool = True,
    ) -> None:
        """Unless `remembered`, the owner's made tools, servers and switches are left out."""
        self.store = ToolStore()
        self._remembered = remembered
        self._builtin = builtin_tools()
        self._given = [
            *(workspace_tools(workspace, self._hide_secrets) if workspace else ()),
            *load_tools(paths),
        ]
        self._without = set(without)
        self._off = self._without | (_Switches.load().off if remembered else set())
        self.mcp = McpServers(mcp, trust=trust, remembered=remembered, taken=self._local_names)
        self.check_without()

    def all(self) -> list[Tool]:
        return [*self._local(), *self.mcp.tools()]

    def enabled(self) -> list[Tool]:
        return [tool for tool in self.all() if self._off.isdisjoint(_switch_names(tool))]

    def switch(self, name: str, on: bool) -> None:
        names = self._names_of(name)
        with _Switches.editing() as switches:
            for off in (switches.off, self._off):
                if on:
                    off.difference_update(names)
                else:
                    off.add(names[-1])

    def check_without(self) -> None:
        """Refuse a mistyped name, unless a server that is not ready may yet offer it."""
        if not self._without or any(s.state in ("starting", "failed") for s in self.mcp.statuses()):
            return
        tools = self.all()
        if unknown := self._without.difference(*map(_switch_names, tools)):
            name, names = min(unknown), ", ".join(tool.name for tool in tools)
            raise UserError(
                f"There is no tool called {name} to switch off. The tools are: {names}.",
                f"Não há uma ferramenta chamada {name} para desligar. As que há são: {names}.",
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.mcp.close()

    def _local(self) -> list[Tool]:
        made = self.store.tools() if self._remembered else []
        return merge_tools(self._builtin, made, self._given)

    def _local_names(self) -> set[str]:
        return {name for tool in self._local() for name in (tool.name, *tool.aliases)}

    def _names_of(self, name: str) -> tuple[str, ...]:
        return next((_switch_names(t) for t in self.mcp.tools() if t.name == name), (name,))

    def _hide_secrets(self, text: str) -> str:
        return self.mcp.hide_secrets(text)


def _switch_names(tool: Tool) -> tuple[str, ...]:
    """An MCP tool's name depends on which servers are up, but its alias does not."""
    return (tool.name, *tool.aliases) if tool.source == "mcp" else (tool.name,)
