"""What the owner fills in to make a tool. A recipe is what gets stored."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from callbacks.engine.text import Language
from callbacks.engine.tool import Example, Tool
from callbacks.tools.builtin.products import catalogue_tools
from callbacks.tools.made.formula import formula_tool
from callbacks.tools.made.web_address import web_address_tool
from callbacks.tools.sheets.lookup import lookup_tool
from callbacks.tools.sheets.reader import Sheet


@dataclass(frozen=True)
class Lookup:
    name: str
    file: Path
    description: str = ""
    tab: str = ""
    questions: tuple[str, ...] = ()
    kind: Literal["lookup"] = "lookup"


@dataclass(frozen=True)
class Catalogue:
    """Takes the place of the sample catalogue behind `search_products` and `get_price`."""

    name: str
    file: Path
    tab: str = ""
    kind: Literal["catalogue"] = "catalogue"


@dataclass(frozen=True)
class Formula:
    name: str
    formula: str
    description: str = ""
    language: Language = "en"
    """The author's, which decides what a number such as 1.250 means."""
    questions: tuple[str, ...] = ()
    kind: Literal["formula"] = "formula"


@dataclass(frozen=True)
class WebAddress:
    name: str
    address: str
    """With its inputs in braces: https://example.com/find?name={name}"""
    description: str = ""
    questions: tuple[str, ...] = ()
    kind: Literal["web"] = "web"


Recipe = Lookup | Catalogue | Formula | WebAddress
Reader = Callable[[Path, str], Sheet]
"""Gives the sheet of a file and tab, which it may have read before."""


def build(recipe: Recipe, read: Reader) -> list[Tool]:
    match recipe:
        case Catalogue():
            return catalogue_tools(read(recipe.file, recipe.tab))
        case Lookup():
            tool = lookup_tool(read(recipe.file, recipe.tab), recipe.name, recipe.description)
        case Formula():
            tool = formula_tool(recipe.name, recipe.formula, recipe.description, recipe.language)
        case WebAddress():
            tool = web_address_tool(recipe.name, recipe.address, recipe.description)
    return [replace(tool, examples=(*tool.examples, *map(Example, recipe.questions)))]
