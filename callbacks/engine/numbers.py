"""Finds the numbers in a text, written the English or the Portuguese way."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from text_to_num import alpha2digit  # type: ignore[import-untyped]

from callbacks.engine.text import Language

Mark = Literal[".", ","]
DECIMAL_MARK: dict[Language, Mark] = {"en": ".", "pt": ","}

_NUMBER = re.compile(r"(?:(?<![\w)\-−])[-−])?\d(?:[\d.,]*\d)?")
_SPELLINGS: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"[-+]?(?=\.?\d)(?:[1-9]\d{0,2}(?:[, ]\d{3})+|\d*)(?:\.\d+)?"),
    ",": re.compile(r"[-+]?(?=,?\d)(?:[1-9]\d{0,2}(?:[. ]\d{3})+|\d*)(?:,\d+)?"),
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


def read_number(text: str, mark: Mark) -> Decimal | None:
    """The number, if the text spells one with this decimal mark."""
    if not _SPELLINGS[mark].fullmatch(text):
        return None
    grouping = "," if mark == "." else "."
    return Decimal(text.replace(grouping, "").replace(" ", "").replace(",", "."))


def parse_number(text: str, language: Language) -> Decimal | None:
    """Either spelling is understood. The language settles the likes of 5,999."""
    number = read_number(text, DECIMAL_MARK[language])
    return read_number(text, "," if language == "en" else ".") if number is None else number


def parse_argument(text: str, language: Language) -> float | None:
    """In a call, as in code, a lone point is a decimal point."""
    text = text.strip()
    if re.fullmatch(r"-?\d{1,300}", text):
        return int(text)
    number = parse_number(text, language if "," in text else "en")
    return None if number is None else float(number)


def _readings(text: str) -> frozenset[float]:
    text = text.replace("−", "-")
    readings = [value for mark in _SPELLINGS if (value := read_number(text, mark)) is not None]
    return frozenset(map(float, readings or re.findall(r"\d+", text)))
