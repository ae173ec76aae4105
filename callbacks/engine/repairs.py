"""The second tries that the engine can ask of the model."""

from collections.abc import Sequence
from dataclasses import dataclass

from callbacks.engine.record import Call, Turn
from callbacks.engine.templates import say
from callbacks.engine.text import Text
from callbacks.engine.tool import Schema, Tool

NO_NEW_CALL = Text(
    "The model wrote no new call and no answer.", "O modelo não escreveu chamada nova nem resposta."
)
SILENT = Text("The model gave no answer.", "O modelo não respondeu.")
STUCK = Text(
    "The model was repeating itself and was stopped.",
    "O modelo estava se repetindo e foi interrompido.",
)
LEFT_OUT = Text(
    "The model's answer left the result out.", "A resposta do modelo omitiu o resultado."
)
STILL_THINKING = Text(
    "The model was still thinking when its limit came, and gave no answer.",
    "O modelo ainda estava pensando quando chegou ao limite, e não respondeu.",
)
WRONG_LANGUAGE = Text(
    "The model's answer was not in the question's language.",
    "A resposta do modelo não estava na língua da pergunta.",
)


@dataclass(frozen=True)
class Repair:
    reason: Text
    nudge: str = ""
    """What the model is told."""
    schema: Schema | None = None


def unsupported(claim: str) -> Text:
    return Text(
        f"The model wrote {claim}, which no result supports, so that sentence was dropped.",
        f"O modelo escreveu {claim}, que nenhum resultado sustenta, então a frase foi descartada.",
    )


def fix_call(invalid: Sequence[Call], tools: Sequence[Tool]) -> Repair:
    reason = Text(
        "A call could not be run, so the model was asked to write it again.",
        "Uma chamada não pôde ser executada, então o modelo teve de escrevê-la de novo.",
    )
    nudge = say("fix_call", problems=[call.result for call in invalid])
    return Repair(reason, nudge, _one_call(tools))


def consult(tools: Sequence[Tool]) -> Repair:
    reason = Text(
        "The model answered without the tool that knows, so it was asked to call one.",
        "O modelo respondeu sem consultar a ferramenta que sabe, então teve de chamar uma.",
    )
    return Repair(reason, say("consult"), _one_call(tools))


def in_words(turn: Turn, reason: Text) -> Repair:
    return Repair(reason, say("in_words", question=turn.question, language=turn.language))


def _one_call(tools: Sequence[Tool]) -> Schema:
    """Only names and parameters are enforced: a tool's full schema may not compile to a grammar."""
    return {
        "anyOf": [
            {
                "type": "object",
                "properties": {"tool": {"const": tool.name}, "parameters": _parameters(tool)},
                "required": ["tool", "parameters"],
            }
            for tool in tools
        ]
    }


def _parameters(tool: Tool) -> Schema:
    properties = {
        name: {
            key: inner[key] for key in ("type", "enum") if isinstance(inner, dict) and key in inner
        }
        for name, inner in tool.parameters.get("properties", {}).items()
    }
    required = [name for name in tool.parameters.get("required", ()) if name in properties]
    return {"type": "object", "properties": properties, "required": required}
