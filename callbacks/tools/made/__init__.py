"""Tools made without code, and the store that keeps them across restarts."""

from callbacks.tools.made.recipes import Catalogue, Formula, Lookup, Recipe, WebAddress
from callbacks.tools.made.store import ToolStore

__all__ = ["Catalogue", "Formula", "Lookup", "Recipe", "ToolStore", "WebAddress"]
