"""Finds the numbers in a text, written the English or the Portuguese way."""

import re
from dataclasses import dataclass

from text_to_num import alpha2digit  # type: ignore[import-untyped]

from callbacks.engine.text import Language

_NUMBER = re.compile(r"(?:(?<![\w)\-−])[-−])?\d(?:[\d.,]*\d)?")
_SPELLINGS: dict[Language, re.Pattern[str]] = {
    "en": re.compile(r"-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?"),
    "pt": re.compile(r"-?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?"),
}


@dataclass(frozen=True)
class Number:
    start: int
    end: int
    readings: frozenset[float]
    """Two for "1.299". A run such as "1.2.3" gives its parts."""


def find_numbers(text: str, start: int = 0) -> list[Number]:
    return [Number(*match.span(), _readings(match[0])) for match in _NUMBER.finditer(text, start)]


def values_in(text: str) -> set[float]:
    return {value for number in find_numbers(text) for value in number.readings}


def in_digits(text: str) -> str:
    """With numbers that were spelt out, in either language, as digits. "One" and "um" stay."""
    text = re.sub(r"(?i)\bpor cento\b", "%", text)
    return str(alpha2digit(alpha2digit(text, "en", threshold=2), "pt", threshold=2))


def count_numbers(text: str) -> int:
    return len(find_numbers(in_digits(text)))


def parse_number(text: str, language: Language) -> float | None:
    """The number that the whole text spells. The language settles "1,299"."""
    text = text.strip()
    if re.fullmatch(r"-?\d{1,300}", text):
        return int(text)
    # A lone point is a decimal point in a call, as it is in code.
    first: Language = language if "," in text else "en"
    readings = (_read(text, spelling) for spelling in (first, "en", "pt"))
    return next((reading for reading in readings if reading is not None), None)


def _read(text: str, language: Language) -> float | None:
    if not _SPELLINGS[language].fullmatch(text):
        return None
    return float(text.replace("." if language == "pt" else ",", "").replace(",", "."))


def _readings(text: str) -> frozenset[float]:
    text = text.replace("−", "-")
    readings = {value for spelling in _SPELLINGS if (value := _read(text, spelling)) is not None}
    return frozenset(readings or map(float, re.findall(r"\d+", text)))
