"""The start of every prompt: instructions and examples. It is the same for every question."""

from collections.abc import Sequence

from callbacks.engine import budget, notation, templates
from callbacks.engine.language import detect
from callbacks.engine.model import Message
from callbacks.engine.nearby import declared_examples
from callbacks.engine.router import Route
from callbacks.engine.templates import Step, say
from callbacks.engine.text import Language
from callbacks.engine.tool import Tool

_TOKENS_FOR_OWN_TOOLS = 350
_SHARE_FOR_EXAMPLES = 0.6
_NEEDED_BESIDES = 750
# With fewer built-in tools than this, their examples no longer teach the format.
_ENOUGH_TAUGHT = 3


def opening(tools: Sequence[Tool], context_tokens: int) -> list[Message]:
    """The user's own tools come last, so that those who lack them share the cache up to there."""
    taught = [tool for tool in tools if tool.is_taught]
    own = [tool for tool in tools if not tool.is_taught]
    summaries = [notation.summary(tool) for tool in taught]
    steps: list[Step] = []
    left = context_tokens * _SHARE_FOR_EXAMPLES - _NEEDED_BESIDES
    for dialogue in reversed(templates.opening_examples()) if taught else ():
        if all(step.tools <= {tool.name for tool in taught} for step in dialogue):
            left -= budget.cost(as_messages(dialogue))
            if left < 0:
                break
            steps = dialogue + steps
    if own:
        unseen = templates.unseen_tool_examples()
        steps += unseen if len(taught) < _ENOUGH_TAUGHT else unseen[:3]
    listed = _listed(own) if own and taught else []
    system = say("system", tools=summaries, has_more=bool(own))
    return [Message("system", system, "tools"), *as_messages(steps), *listed]


def as_messages(steps: Sequence[Step], language: Language = "en") -> list[Message]:
    messages = []
    for step in steps:
        language = detect(step.user, language)
        if step.result:
            note = say("answer_with", lines=[step.result], language=language)
            if step.result.startswith("{"):
                note += "\n" + say("reminder", question=step.user, language=language)
        elif likely := step.likely or step.calls:
            note = call_hint(likely[:1] if step.is_repeated else likely, step)
        else:
            note = say("reply", language=language)
        said = f"{say('definitions', tools=step.offered)}{step.user}\n{note}"
        messages += [Message("user", said, "tools"), Message("assistant", step.assistant, "tools")]
    return messages


def call_hint(likely: Sequence[str], shape: Route | Step) -> str:
    nested, repeated = shape.is_nested, shape.is_repeated
    return say("call_hint", likely=likely, nested=nested, repeated=repeated)


def _listed(tools: Sequence[Tool]) -> list[Message]:
    """As many as fit, for a question that shares no word with the tool that it needs."""
    summaries: list[str] = []
    examples: list[Step] = []
    left = _TOKENS_FOR_OWN_TOOLS
    for tool in tools:
        example = declared_examples(tool)[:1]
        left -= budget.estimate(notation.summary(tool)) + budget.cost(as_messages(example))
        if left < 0:
            break
        summaries.append(notation.summary(tool))
        examples += example
    offer = Message("user", say("more_tools", tools=summaries), "tools")
    return [offer, Message("assistant", say("acknowledge"), "tools"), *as_messages(examples)]
