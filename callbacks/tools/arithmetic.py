"""Arithmetic as people type it, for `calculate` and for formula tools."""

import ast
import math
import operator
import re
import statistics
from collections.abc import Callable, Mapping
from typing import Any

from simpleeval import InvalidExpression, SimpleEval

from callbacks.engine.numbers import parse_number
from callbacks.engine.text import Language, UserError, fold
from callbacks.tools.numbers import CURRENCY_SIGN, format_number

MAX_LENGTH = 500
MAX_DIGITS = 300


class _Percent(float):
    """A share, which adds to and subtracts from a number as on a calculator: 80 + 15% is 92."""


def _add(left: float, right: float) -> float:
    if isinstance(right, _Percent):
        return _Percent(float(left) + right) if isinstance(left, _Percent) else left + left * right
    return left + right


def _subtract(left: float, right: float) -> float:
    return _add(left, type(right)(-right))


def _power(base: float, exponent: float) -> float:
    if base and exponent * math.log10(abs(base)) > MAX_DIGITS:
        raise OverflowError
    return base**exponent if isinstance(exponent, int) else math.pow(base, exponent)


def _factorial(number: float) -> int:
    if math.lgamma(number + 1) / math.log(10) > MAX_DIGITS:
        raise OverflowError
    return math.factorial(number)  # type: ignore[arg-type]  # A fraction is a TypeError.


def _round(number: float, places: int = 0) -> float:
    scale = _power(10, places)
    return math.copysign(math.floor(float(f"{abs(number) * scale:.15g}") + 0.5), number) / scale


_OPERATORS = {
    ast.Add: _add,
    ast.Sub: _subtract,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_TAKE_SEVERAL: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "pow": _power,
    "round": _round,
    "hypot": math.hypot,
    "log": lambda number, base=10: math.log(number, base),
    **dict.fromkeys(["sum", "soma"], lambda *numbers: sum(numbers)),
    **dict.fromkeys(["mean", "average", "media"], lambda *numbers: statistics.fmean(numbers)),
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **_TAKE_SEVERAL,
    **{
        name: getattr(math, name)
        for name in ("sqrt", "cbrt", "exp", "log10", "log2", "sin", "cos", "tan", "floor", "ceil")
    },
    "abs": abs,
    "ln": math.log,
    "radians": math.radians,
    "factorial": _factorial,
    "_percent": lambda number: _Percent(number / 100),
}
_CONSTANTS = {"pi": math.pi, "e": math.e}

_ATOM = r"(\d[\d.]*|\b[a-z_]\w*|\([^()]*\))"
# Applied in order, to folded text whose numbers are already spelt as in Python.
_REWRITES = [
    (r"^(?:what is|what's|how much is|calculate|calcule|quanto (?:e|da|sao)) (?:the |a |o )?", ""),
    (r"\bmath\.|(?<=\d) ?(?:reais|dollars?|dolares|euros?|brl|usd)\b", ""),
    (r"(?<=\d) ?(?:percent|per cent|por ?cento)\b", "%"),
    (r"\b(?:square root|raiz(?: quadrada)?)(?: of| de)?\b|√", "sqrt"),
    (r"\b(?:cube root|sqrt cubica)(?: of| de)?\b", "cbrt"),
    (rf"\b(sqrt|cbrt)\s*{_ATOM}", r"\1(\2)"),
    (r"\b(?:elevado )?ao quadrado\b|\bsquared\b", "**2"),
    (r"\b(?:elevado )?ao cubo\b|\bcubed\b", "**3"),
    (r"\^|\bto the power of\b|\belevado a\b", "**"),
    (r"(\d[\d.]*)\s*% (?:off(?: of)?|de desconto (?:em|de|sobre)) (.+)", r"(\2) - \1%"),
    (r"[×·]|\b(?:times|vezes|multiplied by|multiplicado por)\b", "*"),
    (r"(?<=[\d)%])\s*x(?=\s*[\d(])|(?<=[\w)%]) x (?=[\w(])", "*"),
    (r"(?<=%)\s*(?:of|de|do|da)\b", "*"),
    (r"÷|\b(?:divided by|dividido por|over)\b", "/"),
    (r"\b(?:plus|mais)\b", "+"),
    (r"[−–]|\b(?:minus|menos)\b", "-"),
    (rf"{_ATOM}\s*%(?!\s*[\w(])", r"_percent(\1)"),
    (r"\bmod\b", "%"),
    (r"(\d+)!", r"factorial(\1)"),
    (r"(\b\d[\d.]*|\))\s*(?=\(|pi\b|sqrt\b)", r"\1*"),
]


def evaluate(
    expression: str, language: Language, names: Mapping[str, float] | None = None
) -> float:
    """The value of an expression whose `names`, if any, are given folded."""
    evaluator = SimpleEval(_OPERATORS, _FUNCTIONS, {**_CONSTANTS, **(names or {})})
    try:
        value = evaluator.eval(expression, _tree(expression, language))
        if not math.isfinite(value):
            raise OverflowError
    except ZeroDivisionError:
        raise UserError(
            "It is not possible to divide by zero.", "Não é possível dividir por zero."
        ) from None
    except OverflowError:
        raise UserError(
            "The result is too large to calculate.", "O resultado é grande demais para calcular."
        ) from None
    except ValueError:
        raise UserError(
            f"{expression} has no result among the real numbers.",
            f"{expression} não tem resultado nos números reais.",
        ) from None
    except (InvalidExpression, TypeError, RecursionError):
        raise _unreadable(expression) from None
    return value if isinstance(value, int) else float(value)


def names_in(expression: str, language: Language) -> list[str]:
    """The expression's own names, folded, from left to right."""
    nodes = list(ast.walk(_tree(expression, language)))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = [node for node in nodes if isinstance(node, ast.Name) and node not in called]
    names.sort(key=lambda node: node.col_offset)
    return list(dict.fromkeys(node.id for node in names if node.id not in _CONSTANTS))


def format_answer(value: float, language: Language) -> str:
    """Exact where that is short."""
    places = 6 if math.isclose(value, round(value, 6), rel_tol=1e-13) else 4
    return format_number(value, language, places, group=False)


def _tree(expression: str, language: Language) -> ast.expr:
    if len(expression) > MAX_LENGTH:
        raise UserError(
            f"The expression is over {MAX_LENGTH} characters long. Split it into steps.",
            f"A expressão tem mais de {MAX_LENGTH} caracteres. Divida-a em etapas.",
        )
    source = _as_python(expression, language)
    if not re.fullmatch(r"[\w\s.,+\-*/%()]+", source):
        raise _unreadable(expression)
    try:
        tree = ast.parse(source, mode="eval").body
    except SyntaxError:
        raise _unreadable(expression) from None
    for node in ast.walk(tree):
        is_number = isinstance(node, ast.Constant) and type(node.value) in (int, float)
        is_step = isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call | ast.Name)
        if isinstance(node, ast.Call):
            is_step = isinstance(node.func, ast.Name) and node.func.id in _FUNCTIONS
        if isinstance(node, ast.expr) and not (is_number or is_step):
            raise _unreadable(expression)
    return tree


def _as_python(expression: str, language: Language) -> str:
    text = expression.replace("²", "^2").replace("³", "^3").replace("π", "pi")
    text = (
        " ".join(fold(re.sub(CURRENCY_SIGN, "", text, flags=re.I)).split()).strip("=? ").rstrip(".")
    )
    # In max(1,2) the comma parts two numbers, unless something else is there to do that.
    has_list = re.search(rf"\b(?:{'|'.join(_TAKE_SEVERAL)})\(", text)
    commas_part = has_list and not re.search(r";|, ", text)

    def respell(match: re.Match[str]) -> str:
        number = parse_number(match[0], language)
        if number is None:
            raise _unreadable(expression)
        return f"{number:f}"

    marks = "." if commas_part else ".,"
    text = re.sub(rf"(?<![a-wyz_\d.])\d+(?:[{marks}]\d+)*", respell, text).replace(";", ",")
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def _unreadable(expression: str) -> UserError:
    return UserError(
        f"“{expression}” is not arithmetic that I can read. Use numbers and + - * / ^ %.",
        f"“{expression}” não é uma conta que eu entenda. Use números e + - * / ^ %.",
    )
