"""Days as people name them, and telling a day from a place."""

import re
from datetime import date, datetime, timedelta
from typing import Any

from babel.dates import format_date, get_day_names

from callbacks.engine.text import Language, Text, fold
from callbacks.tools.lazy import once

_OFFSETS = {
    "|today|now|right now|tonight|current|currently|week|hoje|hj|agora|atual|semana": 0,
    "tomorrow|tomorow|tommorow|tommorrow|amanha": 1,
    "day after tomorrow|depois amanha": 2,
    "yesterday|ontem": -1,
    "day before yesterday|anteontem|antes ontem": -2,
    "next week|proxima semana|semana que vem": 7,
    "last week|semana passada": -7,
}
_FILLER = re.compile(
    r"\b(?:the|this|on|at|for|in|later|morning|afternoon|evening|night|feira|de|da|do|a|o|na|no|"
    r"em|para|pela|n?es[st][ae]|manha|tarde|noite|cedo)\b"
)
_HOUR = re.compile(r"\b(?:as )?\d\d?(?::\d\d(?: ?[ap]m)?| ?[ap]m|h\d*| horas)\b")
_COUNTS = {
    word: count
    for words in ("one two three four five six seven", "um dois tres quatro cinco seis sete")
    for count, word in enumerate(words.split(), 1)
} | {"uma": 1, "duas": 2}
_HERE = re.compile(
    r"|(?:my|your|the|current|user'?s?) (?:city|location|area|town)|here|home|local|outside|city|"
    r"location|none|null|unknown|default|aqui|casa|(?:la )?fora|(?:minha |sua )?cidade|local atual"
)
_NEAR = {
    -1: Text("yesterday", "ontem"),
    0: Text("today", "hoje"),
    1: Text("tomorrow", "amanhã"),
}


@once
def date_parsers() -> dict[Language, Any]:
    from dateparser.date import DateDataParser

    def parser(order: str) -> Any:
        settings: Any = {
            "DATE_ORDER": order,
            "PARSERS": ["absolute-time"],
            "REQUIRE_PARTS": ["day", "month"],
        }
        made = DateDataParser(languages=["en", "pt"], settings=settings)
        made.get_date_data("1 de maio")  # The first parse compiles the languages.
        return made

    return {"en": parser("MDY"), "pt": parser("DMY")}


def parse_day(text: str, today: date, language: Language) -> date | None:
    if iso := re.fullmatch(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ][\d:.+Z-]+)?", text.strip()):
        try:
            return date(*map(int, iso.groups()))
        except ValueError:
            return None
    words = _HOUR.sub(" ", re.sub(r"[-_,.?]", " ", fold(text))).replace("last night", "yesterday")
    words = " ".join(_FILLER.sub(" ", words).split())
    offset = _offset(words, today.weekday())
    if offset is not None:
        return today + timedelta(offset)
    if not re.search(r"\d", text):
        return None
    found: datetime | None = date_parsers()[language].get_date_data(text).date_obj
    if found is None or len(re.findall(r"\d+", text)) > 2 or re.search(r"\d{4}", text):
        return found.date() if found else None
    # With no year given, "January 2" asked in December is the coming one.
    days = (today + timedelta(offset) for offset in range(-183, 184))
    return next((day for day in days if (day.month, day.day) == (found.month, found.day)), None)


def _offset(words: str, weekday: int) -> int | None:
    for pattern, offset in _OFFSETS.items():
        if re.fullmatch(pattern, words):
            return offset
    if span := re.fullmatch(
        r"(?:daqui |(ha ))?(\w{1,6}) (day|dia|week|semana)s?( ago| atras| from now)?", words
    ):
        count = int(span[2]) if span[2].isdecimal() and len(span[2]) < 5 else _COUNTS.get(span[2])
        if count is not None:
            days = count * (7 if span[3] in ("week", "semana") else 1)
            return -days if span[1] or span[4] in (" ago", " atras") else days
    named = re.fullmatch(
        r"(?:(next|proxim[ao]) |(last|ultim[ao]) )?(.+?)(?:( que vem)|( passad[ao]))?", words
    )
    if not named:
        return None
    is_next, is_last = named[1] or named[4], named[2] or named[5]
    weekdays = {"weekend": 5, "fim semana": 5, "final semana": 5} | {
        fold(name).removesuffix("-feira"): number
        for locale in ("en", "pt")
        for number, name in get_day_names(locale=locale).items()
    }
    if named[3] not in weekdays:
        return None
    ahead = (weekdays[named[3]] - weekday) % 7
    if is_last:
        return ahead - 7
    if is_next:
        return ahead or 7
    return 0 if weekday == 6 and re.search("weekend|semana", words) else ahead


def split_day(text: str, language: Language) -> tuple[str, str]:
    """The day and the place in a text such as "Recife amanhã". Either may be empty."""
    words = text.split()
    if len(words) <= 12:
        for size in range(len(words), 0, -1):
            for day, place in ((words[:size], words[size:]), (words[-size:], words[:-size])):
                # A linking word alone, such as the "The" of "The Hague", is no day.
                if place and not _FILLER.sub("", fold(" ".join(day))).strip():
                    continue
                if parse_day(" ".join(day), date.today(), language):
                    return " ".join(day), _place(" ".join(place))
    return "", _place(text)


def _place(text: str) -> str:
    place = re.sub(r"^(?:in|at|for|em|no|na|para) ", "", text.strip(" ,.?"))
    return "" if _HERE.fullmatch(fold(place).replace("_", " ")) else place


def name_day(day: date, today: date, language: Language) -> str:
    offset = (day - today).days
    if offset in _NEAR:
        return _NEAR[offset].of(language)
    if 0 < offset < 7:
        weekday = format_date(day, "EEEE", language)
        return Text(f"on {weekday}", f"{'no' if day.weekday() > 4 else 'na'} {weekday}").of(
            language
        )
    return f"{Text('on', 'em').of(language)} {format_date(day, 'long', language)}"
