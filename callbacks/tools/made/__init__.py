"""Tools made without code, and the store that keeps them across restarts."""

from callbacks.tools.made.recipes import Catalogue, Formula, Lookup, Recipe, WebAddress
from callbacks.tools.made.store import Preview, ToolStore, preview_sheet

__all__ = [
    "Catalogue",
    "Formula",
    "Lookup",
    "Preview",
    "Recipe",
    "ToolStore",
    "WebAddress",
    "preview_sheet",
]
