"""Writes the numbers in a tool's result, for people and for other calls."""

import math
from decimal import ROUND_HALF_UP, Decimal

from babel.numbers import format_decimal

from callbacks.engine.numbers import DECIMAL_MARK, read_number
from callbacks.engine.text import Language

CURRENCY_SIGN = r"R\$|US\$|[$€£¥]"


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
