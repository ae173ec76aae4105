"""Arithmetic."""

import re

from callbacks.engine.numbers import in_digits, values_in
from callbacks.engine.tool import Arguments, Context, Heard, Result
from callbacks.tools.arithmetic import evaluate, format_answer
from callbacks.tools.decorator import tool
from callbacks.tools.numbers import nestable


def _reread_decimals(arguments: Arguments, heard: Heard) -> Arguments:
    """A small model may copy 3,75 as 375."""
    said = values_in(f"{heard.question} {heard.results}")
    decimals = re.findall(r"(?<![\d.,])[1-9]\d*[.,]\d+(?![.,]?\d)", heard.question)
    expression = str(arguments.get("expression", ""))
    for decimal in decimals:
        digits = re.sub(r"\D", "", decimal)
        # In 1250/100, the figure was scaled on purpose.
        is_lost = values_in(expression) - said == {float(digits)}
        if is_lost and values_in(decimal).isdisjoint(values_in(expression)):
            expression = re.sub(rf"(?<![\d.,]){digits}(?![.,]?\d)", decimal, expression)
    return arguments | {"expression": expression} if decimals else arguments


@tool(reread=_reread_decimals)
def calculate(expression: str, *, context: Context) -> Result:
    """Do arithmetic."""
    expression = expression.strip("=? ")
    value = evaluate(in_digits(expression), context.language)
    answer = format_answer(value, context.language)
    return Result(answer if answer == expression else f"{expression} = {answer}", nestable(value))
