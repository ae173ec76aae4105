"""Reaches a server over stdio or streamable HTTP."""

import logging
import os
import shutil
import threading
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx2
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from callbacks.addresses import is_loopback
from callbacks.engine.text import UserError
from callbacks.guardian import guarded
from callbacks.tools.mcp.config import ServerConfig

_LONGEST_LINE = 65536


def silence_sdk() -> None:
    """It logs stack traces, addresses and whatever a server wrote, secrets included."""
    for name in ("mcp", "client", "httpx2", "httpcore2"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)


@asynccontextmanager
async def over_stdio(
    config: ServerConfig, said: deque[str], on_exit: Callable[[], None]
) -> AsyncIterator[Any]:
    """`said` gets the lines of the server's standard error, whose end shows that it has died."""
    python, *arguments = guarded([_program(config), *config.command[1:]], pass_input=True)
    server = StdioServerParameters(
        command=python, args=arguments, env=config.env, cwd=config.cwd or None
    )
    reading, writing = os.pipe()

    def listen() -> None:
        with os.fdopen(reading, encoding="utf-8", errors="replace") as errors:
            lines = iter(lambda: errors.readline(_LONGEST_LINE), "")
            said.extend(line.strip() for line in lines if line.strip())
        on_exit()

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    try:
        with os.fdopen(writing, "w") as errors:
            async with stdio_client(server, errors) as streams:
                errors.close()
                yield streams
    finally:
        listener.join(1)


@asynccontextmanager
async def over_http(config: ServerConfig, said: deque[str]) -> AsyncIterator[Any]:
    """`said` gets the status of each refusal, which the SDK's errors leave out."""

    async def note(response: httpx2.Response) -> None:
        if response.request.method == "POST":
            said.clear()
            if response.is_error:
                said.append(f"HTTP {response.status_code} {response.reason_phrase}")

    async with (
        httpx2.AsyncClient(
            headers=config.headers,
            timeout=httpx2.Timeout(10, read=None),
            trust_env=not is_loopback(urlsplit(config.url).hostname or ""),
            event_hooks={"response": [note]},
        ) as client,
        streamable_http_client(config.url, http_client=client) as streams,
    ):
        yield streams


def _program(config: ServerConfig) -> str:
    name = config.command[0]
    place = str(Path(config.cwd, name).absolute()) if Path(name).name != name else name
    if program := shutil.which(place, path=config.env.get("PATH")):
        return program
    raise UserError(
        f"The program {name} was not found. Install it, or give its full path in “command”.",
        f"O programa {name} não foi encontrado. Instale-o, ou ponha o caminho dele em “command”.",
    )
