"""Keeps one server connected, on a thread of its own, and restarts it when it fails."""

from __future__ import annotations

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

import anyio

from callbacks.engine.text import Text, UserError
from callbacks.engine.tool import Arguments
from callbacks.tools.mcp.config import ServerConfig

if TYPE_CHECKING:
    from mcp import Client, types

State = Literal["starting", "ready", "failed", "disabled"]

START_SECONDS = 90
"""Long, because npx and uvx download the server on its first run."""
CHECK_SECONDS = 30
RETRY_SECONDS = (1, 2, 5, 15, 60)
MAX_TOOLS = 1000
_LONGEST_DETAIL = 400


class Connection:
    def __init__(self, name: str, config: ServerConfig, hide: Callable[[str], str]) -> None:
        self.name, self.config, self._hide = name, config, hide
        self.state: State = "starting"
        self.reason = config.problem
        self.offered: list[types.Tool] = []
        """Kept through a restart, so that the tools' names stay as they were."""
        self.settled = threading.Event()
        """Set once the first try has worked or failed."""
        self._client: Client | None = None
        self._calls: set[futures.Future[types.CallToolResult]] = set()
        self._said: deque[str] = deque(maxlen=20)
        self._loop = asyncio.new_event_loop()
        self._stopping, self._check_now = asyncio.Event(), asyncio.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        if self.config.entry.disabled:
            self._report("disabled", None)
        elif self.config.problem:
            self._report("failed", self.config.problem)
        self._thread.start()

    def stop(self) -> None:
        self._signal(self._stopping)

    def join(self) -> None:
        self._thread.join()

    def call(
        self, tool: str, arguments: Arguments, cancelled: threading.Event
    ) -> types.CallToolResult:
        """Never tried twice: a server that died may have done the work first."""
        from mcp import MCPError
        from mcp.shared.exceptions import ConnectionClosedError

        client = self._client
        if client is None:
            raise UserError(
                f"The server {self.name} is not running. Try again in a moment.",
                f"O servidor {self.name} não está no ar. Tente de novo daqui a pouco.",
            )
        call = asyncio.run_coroutine_threadsafe(client.call_tool(tool, arguments), self._loop)
        self._calls.add(call)
        try:
            while self._client is client and not cancelled.is_set() and not call.done():
                futures.wait([call], 0.1)
            call.cancel()
            return call.result()
        except (futures.CancelledError, ConnectionClosedError):
            raise UserError(
                f"The server {self.name} stopped before it answered. Try again in a moment.",
                f"O servidor {self.name} parou antes de responder. Tente de novo daqui a pouco.",
            ) from None
        except Exception as error:
            detail = self._detail(error.message if isinstance(error, MCPError) else _root(error))
            raise UserError(
                f"{self.name} refused: {detail}", f"{self.name} recusou: {detail}"
            ) from None
        finally:
            self._calls.discard(call)
            if call.cancelled() or call.exception():
                self._signal(self._check_now)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.get_loop()
            if self.state == "starting":
                runner.run(self._until_stopped())

    async def _until_stopped(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._keep_connected)
            await self._stopping.wait()
            tasks.cancel_scope.cancel()

    async def _keep_connected(self) -> None:
        failures = 0
        # A program that keeps failing is left alone, but a network comes back.
        while failures < len(RETRY_SECONDS) or self.config.url:
            began = time.monotonic()
            try:
                await self._serve()
            except Exception as error:
                has_lasted = self.state == "ready" and time.monotonic() - began > CHECK_SECONDS
                failures = 0 if has_lasted else failures
                self._report("failed", self._explain(_root(error)))
            await anyio.sleep(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])
            failures += 1

    async def _serve(self) -> None:
        from mcp import Client, types

        from callbacks.tools.mcp import transports

        async def on_message(message: object) -> None:
            if isinstance(message, types.ToolListChangedNotification):
                self._check_now.set()

        transports.silence_sdk()
        self._said.clear()
        transport = (
            transports.over_http(self.config, self._said)
            if self.config.url
            else transports.over_stdio(
                self.config, self._said, lambda: self._signal(self._check_now)
            )
        )
        with anyio.fail_after(START_SECONDS) as limit:
            async with Client(
                transport, message_handler=on_message, cache=None, validate_tool_results=False
            ) as client:
                try:
                    while True:
                        self._check_now.clear()
                        await self._list_tools(client)
                        limit.deadline, self._client = float("inf"), client
                        self._report("ready", None)
                        await self._until_check_is_due()
                        limit.deadline = anyio.current_time() + CHECK_SECONDS
                finally:
                    self._client = None

    async def _list_tools(self, client: Client) -> None:
        page = await client.list_tools()
        tools = {tool.name: tool for tool in page.tools}
        while page.next_cursor and len(tools) <= MAX_TOOLS:
            page = await client.list_tools(cursor=page.next_cursor)
            tools |= {tool.name: tool for tool in page.tools}
        if len(tools) > MAX_TOOLS:
            raise UserError(
                f"It offers more than {MAX_TOOLS} tools. Set it up to offer fewer.",
                f"Ele oferece mais de {MAX_TOOLS} ferramentas. Configure-o para oferecer menos.",
            )
        if list(tools.values()) != self.offered:
            self.offered = list(tools.values())

    async def _until_check_is_due(self) -> None:
        """A server that is busy with a call may answer nothing else, and is not hung for that."""
        with anyio.move_on_after(CHECK_SECONDS):
            await self._check_now.wait()
        while self._calls:
            await anyio.sleep(0.1)

    def _explain(self, error: BaseException) -> Text:
        if isinstance(error, UserError):
            return Text(self._hide(error.text.en), self._hide(error.text.pt))
        if isinstance(error, TimeoutError):
            return Text(
                "It does not answer. Check that it is an MCP server and needs no sign-in.",
                "Ele não responde. Confira se é um servidor MCP e se não exige login.",
            )
        errors = [line for line in self._said if "error" in line.lower()]
        lines = errors or list(self._said)
        detail = self._detail(lines[-1] if lines else error)
        if self.config.url:
            return Text(
                f"The connection failed ({detail}). Check its url and headers.",
                f"A conexão falhou ({detail}). Confira a url e os headers.",
            )
        return Text(
            f"It stopped ({detail}). If that repeats, check its command, args and env.",
            f"Ele parou ({detail}). Se isso se repetir, confira command, args e env.",
        )

    def _detail(self, cause: object) -> str:
        return self._hide(str(cause) or type(cause).__name__)[:_LONGEST_DETAIL]

    def _report(self, state: State, reason: Text | None) -> None:
        self.reason, self.state = reason, state
        self.settled.set()

    def _signal(self, event: asyncio.Event) -> None:
        with suppress(RuntimeError):  # The loop has ended.
            self._loop.call_soon_threadsafe(event.set)


def _root(error: BaseException) -> BaseException:
    return _root(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
