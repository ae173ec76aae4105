"""The configured servers, their tools, and which of them the owner trusts."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from callbacks.engine.text import Text, UserError
from callbacks.engine.tool import Arguments, Context, Result, Tool
from callbacks.stored import Stored
from callbacks.tools import secrets
from callbacks.tools.mcp import conversion
from callbacks.tools.mcp.config import Entry, ServerConfig, parse_entries, read_entries
from callbacks.tools.mcp.connection import Connection, State

if TYPE_CHECKING:
    from mcp import types

_WHOLE_SERVER = ""
_LONGEST_DESCRIPTION = 1000


@dataclass(frozen=True)
class ToolStatus:
    name: str
    read_only_hint: bool
    """The server's own claim, which grants nothing."""
    trusted: bool


@dataclass(frozen=True)
class ServerStatus:
    name: str
    state: State
    reason: Text | None
    address: str
    removable: bool
    """Whether it was pasted, as opposed to read from a file."""
    trusted: bool
    tools: tuple[ToolStatus, ...]


class _Saved(Stored):
    file_name = "mcp-servers.json"
    servers: dict[str, Entry] = Field(default_factory=dict)
    trust: dict[str, dict[str, bool]] = Field(default_factory=dict)
    """By a server's identity, then by its own name for a tool."""


@dataclass(frozen=True)
class _Offer:
    server: Connection
    original: types.Tool
    tool: Tool


class McpServers:
    """Safe to share between threads. Only `wait` and `close` wait for a server."""

    def __init__(
        self,
        file: Path | None = None,
        *,
        trust: Iterable[str] = (),
        remembered: bool = True,
        taken: Callable[[], set[str]] = set,
    ) -> None:
        """`trust` names servers for this run only. `taken` gives the names of other tools."""
        saved = _Saved.load() if remembered else _Saved()
        self._from_file = read_entries(file) if file else {}
        self._trust, self._taken = saved.trust, taken
        self._lock = threading.RLock()
        self._secrets: frozenset[str] = frozenset()
        self._servers: dict[str, Connection] = {}
        self._identities: dict[str, str] = {}
        self._stopped: list[Connection] = []
        self._converted: dict[str, tuple[list[types.Tool], list[Tool]]] = {}
        entries = saved.servers | self._from_file
        for name in trust:
            if name not in entries:
                raise _no_such_server(name, entries)
            self._trust[ServerConfig.of(entries[name]).identity] = {_WHOLE_SERVER: True}
        for name, entry in entries.items():
            self._connect(name, entry)

    def tools(self) -> list[Tool]:
        """The tools of the servers that are ready now."""
        return [offer.tool for offer in self._offers() if offer.server.state == "ready"]

    def statuses(self) -> list[ServerStatus]:
        with self._lock:
            offers = self._offers()
            return [
                ServerStatus(
                    name=name,
                    state=server.state,
                    reason=server.reason,
                    address=self.hide_secrets(server.config.address),
                    removable=name not in self._from_file,
                    trusted=self._trusts(server, _WHOLE_SERVER),
                    tools=tuple(_status(offer) for offer in offers if offer.server is server),
                )
                for name, server in self._servers.items()
            ]

    def wait(self, seconds: float) -> None:
        """Until every server has started or failed."""
        deadline = time.monotonic() + seconds
        for server in list(self._servers.values()):
            server.settled.wait(max(0, deadline - time.monotonic()))

    def add(self, text: str) -> list[str]:
        """Keep and start pasted servers. One that was pasted before under its name is replaced."""
        entries = parse_entries(text)
        with self._lock:
            for name in entries:
                self._refuse_if_from_file(name)
            with _Saved.editing() as saved:
                saved.servers |= entries
            for name, entry in entries.items():
                self._connect(name, entry)
        return list(entries)

    def remove(self, name: str) -> None:
        with self._lock:
            self._find(name)
            self._refuse_if_from_file(name)
            with _Saved.editing() as saved:
                saved.servers.pop(name, None)
                for trust in (saved.trust, self._trust):
                    trust.pop(self._identities[name], None)
            self._stop(self._servers.pop(name))

    def restart(self, name: str) -> None:
        with self._lock:
            self._connect(name, self._find(name).config.entry)

    def trust(self, name: str, tool: str | None = None, trusted: bool = True) -> None:
        """A choice for the whole server replaces those made for its tools."""
        with self._lock:
            server = self._find(name)
            originals = {o.tool.name: o.original.name for o in self._offers() if o.server is server}
            if tool is not None and tool not in originals:
                raise UserError(
                    f"{name} no longer offers {tool}. Reload the list.",
                    f"{name} não oferece mais {tool}. Recarregue a lista.",
                )
            identity = self._identities[name]
            with _Saved.editing() as saved:
                for trust in (saved.trust, self._trust):
                    if tool is None:
                        trust[identity] = {_WHOLE_SERVER: trusted}
                    else:
                        trust.setdefault(identity, {})[originals[tool]] = trusted

    def hide_secrets(self, text: str) -> str:
        """Those of every server, since one may read another's configuration."""
        return secrets.hide(text, self._secrets)

    def close(self) -> None:
        with self._lock:
            for name in list(self._servers):
                self._stop(self._servers.pop(name))
        for server in self._stopped:
            server.join()

    def _connect(self, name: str, entry: Entry) -> None:
        config = ServerConfig.of(entry)
        self._secrets |= config.secrets
        if name in self._servers:
            self._stop(self._servers[name])
        self._identities[name] = config.identity
        self._servers[name] = Connection(name, config, self.hide_secrets)
        self._servers[name].start()

    def _stop(self, server: Connection) -> None:
        server.stop()
        self._stopped.append(server)

    def _find(self, name: str) -> Connection:
        if name not in self._servers:
            raise _no_such_server(name, self._servers)
        return self._servers[name]

    def _refuse_if_from_file(self, name: str) -> None:
        if name in self._from_file:
            raise UserError(
                f"The server {name} comes from the file given to --mcp. Change it there.",
                f"O servidor {name} vem do arquivo passado a --mcp. Altere-o lá.",
            )

    def _trusts(self, server: Connection, tool: str) -> bool:
        choices = self._trust.get(self._identities[server.name], {})
        return choices.get(tool, choices.get(_WHOLE_SERVER, False))

    def _offers(self) -> list[_Offer]:
        """A name that is not unique gets its server's in front."""
        with self._lock:
            offers = [offer for server in self._servers.values() for offer in self._of(server)]
            used = set(self._taken()) if offers else set()
            times = Counter([*used, *(offer.tool.name for offer in offers)])
            named = []
            for offer in offers:
                name = offer.tool.name if times[offer.tool.name] == 1 else offer.tool.aliases[0]
                numbered = (f"{name}_{number}" for number in count(2))
                name = next(free for free in chain([name], numbered) if free not in used)
                used.add(name)
                trusted = self._trusts(offer.server, offer.original.name)
                tool = replace(offer.tool, name=name, needs_approval=not trusted)
                named.append(replace(offer, tool=tool))
            return named

    def _of(self, server: Connection) -> list[_Offer]:
        offered = server.offered
        seen, tools = self._converted.get(server.name, (None, []))
        if seen is not offered:
            tools = [self._tool(server, original) for original in offered]
            self._converted[server.name] = offered, tools
        return [_Offer(server, *pair) for pair in zip(offered, tools, strict=True)]

    def _tool(self, server: Connection, original: types.Tool) -> Tool:
        def run(arguments: Arguments, context: Context) -> Result:
            answer = server.call(original.name, arguments, context.cancelled)
            return conversion.result(answer, context.language, self.hide_secrets)

        config, hints = server.config, original.annotations
        name = conversion.callable_name(self.hide_secrets(original.name))
        description = self.hide_secrets(original.description or original.title or original.name)
        # The hint only counts once the owner trusts the tool, as any other asks anyway.
        stays_local = config.entry.stays_local or bool(hints and hints.open_world_hint is False)
        tool = Tool(
            name=name,
            description=" ".join(description.split())[:_LONGEST_DESCRIPTION],
            parameters=conversion.parameters(original.input_schema, self.hide_secrets),
            run=run,
            source="mcp",
            aliases=(f"{conversion.callable_name(server.name)}_{name}",),
            seconds=config.seconds,
            reads_private=True,
            sends_out=bool(config.url) or not stays_local,
        )
        return conversion.with_examples(tool)


def _status(offer: _Offer) -> ToolStatus:
    hints = offer.original.annotations
    read_only = bool(hints and hints.read_only_hint)
    return ToolStatus(offer.tool.name, read_only, not offer.tool.needs_approval)


def _no_such_server(name: str, known: Iterable[str]) -> UserError:
    names = ", ".join(known) or "–"
    return UserError(
        f"There is no MCP server called {name}. The servers are: {names}.",
        f"Não há um servidor MCP chamado {name}. Os servidores são: {names}.",
    )
