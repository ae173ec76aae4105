"""What the model saw: the exact messages of each pass, and what it wrote back."""

import json
from collections.abc import Sequence
from itertools import groupby

from markupsafe import Markup

from callbacks.engine.model import Message, Part
from callbacks.engine.record import Pass, Turn
from callbacks.engine.templates import say
from callbacks.engine.text import Language, Text
from callbacks.web.render.html import fold, join, tag
from callbacks.web.render.panels import PASS, caption, thinking

TITLE = Text("What the model saw", "O que o modelo viu")
INTRODUCTION = Text(
    "The model has no memory. Each time it writes (a “pass”), it is sent all of these messages.",
    "O modelo não tem memória. Cada vez que ele escreve (uma “passagem”), recebe todas estas "
    "mensagens.",
)
PARTS: dict[Part, Text] = {
    "tools": Text("Tool definitions and examples", "Definições de ferramentas e exemplos"),
    "history": Text("Earlier conversation", "Conversa anterior"),
    "question": Text("Question", "Pergunta"),
    "results": Text("Calls and results", "Chamadas e resultados"),
}
PURPOSES = {
    "first": Text("reads the question", "lê a pergunta"),
    "answer": Text("reads the results", "lê os resultados"),
    "repair": Text("tries again", "tenta de novo"),
}
ROLES = {
    "system": Text("system", "sistema"),
    "user": Text("user", "usuário"),
    "assistant": Text("assistant", "assistente"),
    "tool": Text("tool", "ferramenta"),
}
ONE_MESSAGE = Text("message", "mensagem")
MESSAGES = Text("messages", "mensagens")
WROTE = Text("The model wrote", "O modelo escreveu")
SHOWN_ABOVE = Text("The same as earlier on this page.", "Igual ao que aparece antes nesta página.")
NATIVE = Text(
    "Ollama adds the tool definitions to these messages, in the model's own format.",
    "O Ollama acrescenta a estas mensagens as definições das ferramentas, no formato do modelo.",
)
NO_PASS = Text("The model was not asked.", "O modelo não chegou a ser consultado.")


def pass_title(number: int, model_pass: Pass, language: Language) -> str:
    return f"{PASS.of(language)} {number}: {PURPOSES[model_pass.kind].of(language)}"


def _message(message: Message, language: Language) -> Markup:
    calls = [json.dumps(vars(call), ensure_ascii=False) for call in message.calls]
    text = "\n".join(filter(None, [message.content, *calls]))
    role = caption(ROLES[message.role].of(language))
    return tag("div", f"message from-{message.role}", role, tag("div", "verbatim", text))


def _run(part: Part, messages: Sequence[Message], language: Language, body: Markup) -> Markup:
    count = f"{len(messages)} {(MESSAGES if len(messages) > 1 else ONE_MESSAGE).of(language)}"
    title = join(PARTS[part].of(language), " ", tag("span", "time", count))
    return fold(title, body, is_open=part in ("question", "results"), classes=f"part-{part}")


def _examples_once(messages: Sequence[Message], language: Language, shown: set[Message]) -> Markup:
    parts = []
    for is_known, run in groupby(messages, shown.__contains__):
        known = tag("div", "hint", SHOWN_ABOVE.of(language))
        parts += [known] if is_known else [_message(message, language) for message in run]
    shown.update(messages)
    return join(*parts)


def _prompt(model_pass: Pass, language: Language, shown: set[Message] | None) -> Markup:
    runs = []
    for part, group in groupby(model_pass.messages, lambda message: message.part):
        messages = list(group)
        if shown is not None and part == "tools" and not any(m.calls for m in messages):
            body = _examples_once(messages, language, shown)
        else:
            body = join(*(_message(message, language) for message in messages))
        runs.append(_run(part, messages, language, body))
    is_native = any(m.content == say("native_system") for m in model_pass.messages[:1])
    return join(*runs, tag("div", "hint", NATIVE.of(language)) if is_native else None)


def seen(turn: Turn, language: Language, shown: set[Message] | None = None) -> Markup:
    """With `shown`, definitions and examples that the page already has are only referred to."""
    passes = [
        tag(
            "section",
            "pass stack",
            tag("h3", "", pass_title(number, model_pass, language)),
            _prompt(model_pass, language, shown),
            thinking(model_pass, language),
            caption(WROTE.of(language)),
            tag("div", "raw", model_pass.text),
        )
        for number, model_pass in enumerate(turn.passes, 1)
    ]
    introduction = tag("div", "hint", (INTRODUCTION if passes else NO_PASS).of(language))
    return join(introduction, *passes)
