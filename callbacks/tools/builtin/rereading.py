"""The day and the city as a question has them, where a small model dropped or garbled one."""

import re
from collections.abc import Iterator
from datetime import date

from callbacks.engine.language import frequency
from callbacks.engine.text import fold
from callbacks.engine.tool import Arguments, Heard
from callbacks.tools.builtin.days import parse_day, split_day
from callbacks.tools.builtin.zones import LARGE_CITY, find_place, world_cities

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BEFORE_A_PLACE = re.compile(r"(?i)\b(?:in|at|for|around|em|no|na|de|para|pra) $")
_HERE = re.compile(r"(?i)\b(?:here|aqui)\b")
_NOW = re.compile(r"\b(?:today|now|tonight|hoje|hj|agora)\b")
_COMING_DAY = re.compile(
    r"\b(?:day after tomorrow|depois de amanha|tomm?orr?ow|amanha|(?:next |proxim[ao] )?"
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:segunda|terca|quarta|quinta|sexta)[- ]feira"
    r"|sabado|domingo|weekend|fim de semana))\b"
)
_PAST = re.compile(r"\b(?:last|was|were|passad[ao]|ultim[ao]|fez|estava|foi)\b")
_MOST_WORDS, _LONGEST_NAME = 80, 3


def reread_city(arguments: Arguments, heard: Heard) -> Arguments:
    question, language = heard.question, heard.language
    city = str(arguments.get("city", ""))
    if city and find_place(city, language):
        return arguments
    named = set(_cities_in(question))
    if len(named) == 1 and not _HERE.search(question) and not _is_a_name(city, question):
        return arguments | {"city": named.pop()}
    is_a_plain_word = city and all(map(frequency, _WORD.findall(city.lower())))
    if is_a_plain_word and not _is_a_name(city, question) and not split_day(city, language)[0]:
        return {name: value for name, value in arguments.items() if name != "city"}
    return arguments


def reread_day_and_city(arguments: Arguments, heard: Heard) -> Arguments:
    language, today = heard.language, date.today()
    day, place = split_day(str(arguments.get("date", "")), language)
    # The tool itself takes a city from the date's place.
    holds_city = bool(place) and bool(
        find_place(place, language) or _is_a_name(place, heard.question)
    )
    asked = _coming_day(heard.question)
    if asked and parse_day(asked, today, language) != parse_day(day, today, language):
        arguments = arguments | {"date": f"{place} {asked}" if holds_city else asked}
    return arguments if holds_city else reread_city(arguments, heard)


def _coming_day(question: str) -> str | None:
    """The one day ahead that the question is about."""
    plain = fold(question)
    days = _COMING_DAY.findall(plain)
    is_plain = len(days) == 1 and not (_NOW.search(plain) or _PAST.search(plain))
    return str(days[0]).replace("amanha", "amanhã") if is_plain else None


def _is_a_name(text: str, question: str) -> bool:
    """Whether the question uses the text as one would a place's name."""
    found = text and re.search(rf"\b{re.escape(text)}\b", question, re.IGNORECASE)
    return bool(found) and _stands_as_a_name(question, found.start() if found else 0)


def _stands_as_a_name(question: str, start: int) -> bool:
    before = question[max(0, start - 12) : start]
    is_capitalised = question[start].isupper() and re.search(r"[\w,] $", before)
    return bool(is_capitalised or _BEFORE_A_PLACE.search(before))


def _cities_in(question: str) -> Iterator[str]:
    words, end = list(_WORD.finditer(question))[:_MOST_WORDS], 0
    for index, first in enumerate(words):
        is_owner = question.startswith(("'s", "’s"), first.end())
        is_placed = is_owner or _BEFORE_A_PLACE.search(question[: first.start()][-12:])
        if first.start() < end or not is_placed:
            continue
        for last in reversed(words[index : index + _LONGEST_NAME]):
            name = question[first.start() : last.end()]
            cities = world_cities().get(fold(name), ())
            is_common_word = name.islower() and frequency(name) > 1e-5
            if cities and cities[0].population > LARGE_CITY and not is_common_word:
                end = last.end()
                yield name
                break
