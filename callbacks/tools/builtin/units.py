"""Unit conversion: Pint does the sums, and CLDR names the units in both languages."""

import math
import re
from typing import Any

from babel import Locale

from callbacks.engine.numbers import find_numbers
from callbacks.engine.schema import closest
from callbacks.engine.text import Language, Text, UserError, fold
from callbacks.engine.tool import Arguments, Context, Heard, Result
from callbacks.tools.decorator import tool
from callbacks.tools.lazy import once
from callbacks.tools.numbers import format_number, nestable

_KINDS = (
    "length",
    "mass",
    "volume",
    "area",
    "speed",
    "duration",
    "digital",
    "energy",
    "power",
    "pressure",
    "temperature",
    "frequency",
)
# Spellings that CLDR lacks, or that Pint would take for something else.
_EVERYDAY = {
    "celsius": "c|centigrados?|centigrade",
    "fahrenheit": "f|fah?renh?[ei]+gh?t|farenheit",
    "kelvin": "k",
    "kilogram": "kilos?|quilos?|kgs?|kilogramas?",
    "kilometer": "kms?|kilometros?",
    "tonne": "t|toneladas?",
    "liter": "l|lt",
    "milliliter": "ml",
    "kilometer per hour": "kmh|kph|km ?/ ?h|km (?:por hora|per hour)",
    "mile per hour": "mph",
    "square meter": "m2|sqm",
    "square kilometer": "km2",
    "square foot": "ft2|sq ?ft",
    "cubic meter": "m3",
    "kilobyte": "kb",
    "megabyte": "mb",
    "gigabyte": "gb|gigas?",
    "terabyte": "tb",
    "fluid ounce": "fl ?oz",
    "radian": "radianos?",
}
_LONGEST_EXACT_NAME = 6
_UNIT_AFTER = re.compile(r" ?(?:[°º] ?|graus |degrees )?(?!in\b)([^\W\d]+)")
_SCALES = {"degree_Celsius": "°C", "degree_Fahrenheit": "°F", "kelvin": "K"}


class _Units:
    def __init__(self) -> None:
        import pint

        self.registry: Any = pint.UnitRegistry()
        self._by_name: dict[str, Any] = {}
        self._patterns: dict[tuple[Any, str], dict[str, str]] = {}
        for language in ("en", "pt"):
            # Babel formats a unit by its id, but has no public list of their spellings.
            for key, lengths in Locale(language)._data["unit_patterns"].items():
                kind, _, name = key.partition("-")
                unit = self._parse(name.replace("-", " ")) if kind in _KINDS else None
                if unit is not None and "long" in lengths:
                    self._patterns.setdefault((unit, language), lengths["long"])
                    for pattern in lengths["long"].values():
                        self._by_name.setdefault(fold(pattern.replace("{0}", "")).strip(), unit)

    def _parse(self, name: str) -> Any:
        import pint

        if not re.fullmatch(r"[^\W\d]+(?:[ /][^\W\d]+){0,3}", name):
            return None
        try:
            return self.registry.parse_units(name.replace("fluid ounce", "fluid_ounce"))
        except (pint.PintError, ValueError, TypeError):
            return None

    def find(self, text: str) -> Any:
        written = re.sub(
            r"^(?:degrees?|graus?|deg)[ _]|[°º.]", "", text.strip(), flags=re.I
        ).strip()
        name = fold(written).replace("_", " ")
        # Case tells a megabit from a megabyte.
        if written in ("Mb", "Gb"):
            return self._parse(f"{written}it")
        for unit, pattern in _EVERYDAY.items():
            if re.fullmatch(pattern, name):
                return self._parse(unit)
        # Pint reads capitals strictly, so that CM would be a centimolar.
        shouted = name in ("mm", "cm", "m", "g", "mg", "h", "s") and written.isupper()
        found = [self._by_name.get(name), *map(self._parse, [name if shouted else written, name])]
        if len(name) > _LONGEST_EXACT_NAME:
            found.append(self._by_name.get(closest(name, list(self._by_name), at_least=90) or ""))
        return next((unit for unit in found if unit is not None), None)

    def describe(self, amount: str, unit: Any, language: Language) -> str:
        if scale := _SCALES.get(str(unit)):
            return f"{amount} {scale}"
        patterns = self._patterns.get((unit, language), {})
        pattern = patterns.get("one" if amount == "1" else "other", f"{{0}} {unit:~P}")
        return pattern.format(amount)


_units = once(_Units)


def _reread(arguments: Arguments, heard: Heard) -> Arguments:
    """The unit that follows the figure, where it was said, is the one to convert from."""
    units, said = _units(), f"{heard.question}\n{heard.results}"
    source, target = (str(arguments.get(name, "")) for name in ("from_unit", "to_unit"))
    for number in find_numbers(said):
        word = _UNIT_AFTER.match(said, number.end)
        named = units.find(word[1]) if word else None
        if word and named is not None and arguments.get("value") in number.readings:
            if units.find(source) is None:
                return arguments | {"from_unit": word[1]}
            if units.find(source) != named == units.find(target):
                return arguments | {"from_unit": target, "to_unit": source}
            break
    return arguments


@tool(reread=_reread)
def convert_units(value: float, from_unit: str, to_unit: str, *, context: Context) -> Result:
    """Convert between units of measure."""
    units, language = _units(), context.language
    source, target = _find(from_unit, to_unit), _find(to_unit, from_unit)
    try:
        converted = float(units.registry.Quantity(value, source).to(target).magnitude)
    except TypeError:  # Pint's errors for units of different kinds are TypeErrors.
        raise UserError(
            f"“{from_unit}” and “{to_unit}” measure different things, so they do not convert.",
            f"“{from_unit}” e “{to_unit}” medem coisas diferentes, então não há conversão.",
        ) from None
    if not math.isfinite(converted):
        raise UserError("The number is too large.", "O número é grande demais.")
    if str(target) in _SCALES:
        converted = round(converted, 9)  # 32 °F is 0 °C, not 5.7e-14.
    before = units.describe(format_number(value, language, 6), source, language)
    after = units.describe(format_number(converted, language), target, language)
    verb = Text("is", "equivale a" if value == 1 else "equivalem a").of(language)
    return Result(f"{before} {verb} {after}.", nestable(converted))


def _find(name: str, other_name: str) -> Any:
    """The unit, where the other one settles what "degrees" or "ounces" means."""
    units = _units()
    unit, other = units.find(name), units.find(other_name)
    if re.fullmatch(r"graus?|degrees?|°|º", name.strip().lower()):
        opposite = {"degree_Celsius": "F", "degree_Fahrenheit": "C", "kelvin": "C"}
        return units.find(opposite.get(str(other), "degree"))
    if str(unit) == "ounce" and other is not None and other.is_compatible_with("liter"):
        return units.find("fl oz")
    if unit is None:
        raise UserError(
            f"I do not know the unit “{name}”. I convert measures such as km, lb or °F, not money.",
            f"Não conheço a unidade “{name}”. Converto medidas como km, lb ou °F, não moedas.",
        )
    return unit
