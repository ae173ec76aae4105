"""The MCP project's own servers, installed once into the user's cache."""

import os
import shutil
import subprocess
import sys

import platformdirs
from filelock import FileLock

CACHE = platformdirs.user_cache_path("callback-chat-tests") / "mcp"


class UnavailableError(Exception):
    pass


def time_server():
    folder = CACHE / "time"
    python = str(folder / ("Scripts" if os.name == "nt" else "bin") / "python")
    _install(
        folder,
        [sys.executable, "-m", "venv", str(folder)],
        [python, "-m", "pip", "install", "--quiet", "mcp-server-time"],
    )
    return {"command": python, "args": ["-m", "mcp_server_time", "--local-timezone", "UTC"]}


def node_server(name, *arguments):
    """`name` is "everything" or "filesystem"."""
    folder, package = CACHE / name, f"@modelcontextprotocol/server-{name}"
    npm = shutil.which("npm") or "npm"
    _install(folder, [npm, "install", "--ignore-scripts", "--prefix", str(folder), package])
    script = folder / "node_modules" / package / "dist" / "index.js"
    return {"command": "node", "args": [str(script), *map(str, arguments)]}


def _install(folder, *commands):
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if (folder / "installed").exists():
            return
        try:
            for command in commands:
                subprocess.run(command, check=True, capture_output=True, timeout=600)
        except (OSError, subprocess.SubprocessError) as error:
            reason = f"The reference server needs pip, Node.js and a network to install: {error}"
            raise UnavailableError(reason) from error
        (folder / "installed").touch()
