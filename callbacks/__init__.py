"""Callback Chat: tool calling for small local models."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from callbacks.api import open_chat as open_chat
    from callbacks.engine.options import Options as Options
    from callbacks.engine.text import UserError as UserError
    from callbacks.tools import builtin_tools as builtin_tools
    from callbacks.tools import load_tools as load_tools
    from callbacks.tools import tool as tool

# Imported on first use, because every module of the package imports this one.
_HOMES = {
    "Options": "callbacks.engine.options",
    "UserError": "callbacks.engine.text",
    "builtin_tools": "callbacks.tools",
    "load_tools": "callbacks.tools",
    "open_chat": "callbacks.api",
    "tool": "callbacks.tools",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
