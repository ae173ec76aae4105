"""The tools that come with the app. Each result is a sentence that could be the answer."""

from dataclasses import replace

from callbacks.engine.tool import Context, Tool
from callbacks.tools.builtin.calculator import calculate
from callbacks.tools.builtin.clock import current_time
from callbacks.tools.builtin.days import date_parsers
from callbacks.tools.builtin.products import catalogue_tools
from callbacks.tools.builtin.search import search_web
from callbacks.tools.builtin.units import convert_units
from callbacks.tools.builtin.weather import weather
from callbacks.tools.builtin.zones import world_cities


def builtin_tools() -> list[Tool]:
    tools = [weather, *catalogue_tools(), calculate, current_time, convert_units, search_web]
    return [replace(tool, source="builtin") for tool in tools]


def preload() -> None:
    """Load the slow libraries ahead of the first call. Meant for a background thread."""
    convert_units(1, "meter", "foot", context=Context())
    current_time("Lisbon", context=Context())
    world_cities()
    date_parsers()
