"""Numbers as people write them in English and Portuguese."""

import math
import re
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

from babel.numbers import format_decimal

from callbacks.engine.text import Language

Mark = Literal[".", ","]
DECIMAL_MARK: dict[Language, Mark] = {"en": ".", "pt": ","}
CURRENCY_SIGN = r"R\$|US\$|[$€£¥]"

_SPELLINGS: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"[-+]?(?=\.?\d)(?:[1-9]\d{0,2}(?:[, ]\d{3})+|\d*)(?:\.\d+)?"),
    ",": re.compile(r"[-+]?(?=,?\d)(?:[1-9]\d{0,2}(?:[. ]\d{3})+|\d*)(?:,\d+)?"),
}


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


def format_number(number: float, language: Language, places: int = 2, *, group: bool = True) -> str:
    """Rounded to `places` decimals, or as many more as a small number needs."""
    if number and not 1e-9 <= abs(number) < 1e21:
        return f"{number:.6g}".replace(".", DECIMAL_MARK[language])
    if 0 < abs(number) < 1:
        places -= math.floor(math.log10(abs(number)))
    exact = Decimal(number if isinstance(number, int) else f"{number:.15g}")
    rounded = exact.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places) + 0
    return format_decimal(
        rounded, locale=language, decimal_quantization=False, group_separator=group
    )


def nestable(number: float) -> float | str:
    """The number as it may stand in another call, where Portuguese would read 1.125 as 1125."""
    if isinstance(number, float):
        number = float(f"{number:.15g}")
        if number.is_integer() and abs(number) < 1e15:
            return int(number)
        if read_number(str(number), ",") is not None:
            return f"{number}0"
    return number
