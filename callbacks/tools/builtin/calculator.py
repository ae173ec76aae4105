"""Arithmetic."""

from callbacks.engine.numbers import in_digits
from callbacks.engine.tool import Context, Result
from callbacks.tools.arithmetic import evaluate, format_answer
from callbacks.tools.decorator import tool
from callbacks.tools.numbers import nestable


@tool
def calculate(expression: str, *, context: Context) -> Result:
    """Do arithmetic."""
    expression = expression.strip("=? ")
    value = evaluate(in_digits(expression), context.language)
    answer = format_answer(value, context.language)
    return Result(answer if answer == expression else f"{expression} = {answer}", nestable(value))
