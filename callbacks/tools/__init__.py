"""Tools and where they come from: Python functions, spreadsheets and the built-in ones."""

from callbacks.engine.text import Text, UserError
from callbacks.engine.tool import Context, Heard, Result
from callbacks.tools.builtin import builtin_tools, preload
from callbacks.tools.decorator import FromUser, tool
from callbacks.tools.loading import load_tools, merge_tools

__all__ = [
    "Context",
    "FromUser",
    "Heard",
    "Result",
    "Text",
    "UserError",
    "builtin_tools",
    "load_tools",
    "merge_tools",
    "preload",
    "tool",
]
