"""Every source of tools joined, with the owner's on/off switches."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from callbacks.engine.tool import Tool
from callbacks.stored import Stored
from callbacks.tools.builtin import builtin_tools
from callbacks.tools.loading import load_tools, merge_tools
from callbacks.tools.made import ToolStore


class _Switches(Stored):
    file_name = "switches.json"
    off: set[str] = set()


class Shelf:
    """Ask it afresh for each turn: tools come and go. No method waits for a server."""

    def __init__(self, paths: Iterable[Path] = (), *, without: Iterable[str] = ()) -> None:
        self.store = ToolStore()
        self._given = load_tools(paths)
        self._off = _Switches.load().off | set(without)

    def all(self) -> list[Tool]:
        return merge_tools(builtin_tools(), self.store.tools(), self._given)

    def enabled(self) -> list[Tool]:
        return [tool for tool in self.all() if self.is_on(tool.name)]

    def is_on(self, name: str) -> bool:
        return name not in self._off

    def switch(self, name: str, on: bool) -> None:
        with _Switches.editing() as switches:
            for off in (switches.off, self._off):
                (off.discard if on else off.add)(name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass
