"""A formula with named inputs as a tool."""

from callbacks.engine.text import Language, Text, UserError
from callbacks.engine.tool import Arguments, Context, Result, Tool
from callbacks.tools.arithmetic import evaluate, names_in
from callbacks.tools.naming import required, tool_name
from callbacks.tools.numbers import format_number, nestable


def formula_tool(name: str, formula: str, description: str, language: Language) -> Tool:
    """`language` is the author's, so that the formula's numbers mean the same to every asker."""
    inputs = names_in(formula, language)
    if not inputs:
        raise UserError(
            "The formula has no inputs. Name them in it, as in bill * percent / 100.",
            "A fórmula não tem entradas. Dê nomes a elas, como em conta * taxa / 100.",
        )

    def run(arguments: Arguments, context: Context) -> Result:
        value = evaluate(formula, language, {key: arguments[key] for key in inputs})
        answer = format_number(value, context.language)
        text = Text(f"The result of {name} is {answer}.", f"O resultado de {name} é {answer}.")
        return Result(text.of(context.language), nestable(value))

    description = description or f"Calculate {name}."
    return Tool(tool_name(name), description, required(inputs, "number"), run, source="formula")
