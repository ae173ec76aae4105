"""Trying a tool by hand. The call takes a model's way: same checks, time limit and approval."""

import json
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from callbacks.engine.binding import Toolbox
from callbacks.engine.drafts import Argument, Draft
from callbacks.engine.language import detect
from callbacks.engine.options import Options
from callbacks.engine.record import Pass, Turn
from callbacks.engine.runner import Runner
from callbacks.engine.schema import resolve
from callbacks.engine.text import Language, Text
from callbacks.engine.tool import Context, Schema, Tool
from callbacks.web.render.calls import card
from callbacks.web.render.html import Child, join, tag
from callbacks.web.workshop.approval import approval_card, fingerprint
from callbacks.web.workshop.controls import (
    bench,
    button,
    choice,
    field,
    form,
    hidden,
    row,
    text_box,
)
from callbacks.web.workshop.shelf import purpose

TITLE = Text("Try {}", "Testar {}")
EXPLANATION = Text(
    "Here you fill in the inputs. In the chat, the model does.",
    "Aqui, você preenche as entradas. Na conversa, quem preenche é o modelo.",
)
OPTIONAL = Text("optional", "opcional")
IN_JSON = Text("Write it as JSON.", "Escreva em JSON.")
RUN = Text("Run", "Executar")
CLOSE = Text("Close", "Fechar")
ASK = Text("Or ask in the chat:", "Ou pergunte na conversa:")
MOST_QUESTIONS = 4
_POLL_SECONDS = 0.1
# Keeps a parameter apart from the form's own fields.
_INPUT = "input:"


def _parameters(tool: Tool) -> dict[str, Schema]:
    return {
        name: {**(inner if isinstance(inner, dict) else {}), **resolve(inner, tool.parameters)}
        for name, inner in tool.parameters.get("properties", {}).items()
    }


def _value(typed: str, schema: Schema) -> Any:
    if schema.get("type") in (None, "array", "object"):
        with suppress(ValueError, RecursionError):
            return json.loads(typed)
    return typed


class Trial:
    def __init__(self, tool: Tool, fields: Mapping[str, str], options: Options) -> None:
        self.tool, self.fields = tool, fields
        given = tuple(
            Argument(name, typed, _value(typed, schema))
            for name, schema in _parameters(tool).items()
            if (typed := fields.get(_INPUT + name, "")).strip()
        )
        model_pass = Pass(kind="first")
        self._runner = Runner(
            Turn(question="", language=options.language, passes=[model_pass]),
            Toolbox([tool]),
            replace(options, can_approve=True),
            review=lambda _tool, call, _pass: call.arguments,
            clock=time.perf_counter,
            new_context=lambda: Context(options.language, options.sample_data, options.home_city),
        )
        self._call = self._runner.add(Draft(tool.name, given), model_pass, 0, 0)
        self._run()

    def decide(self, shown: str, allow: bool) -> None:
        if shown == fingerprint(self._call):
            self._runner.decide(self._call.number, allow)
            self._run()

    def outcome(self, language: Language) -> Markup:
        show = approval_card if self._call.status == "awaiting" else card
        return tag("div", "outcome panel-body", show(self._call, language), role="status")

    def _run(self) -> None:
        """Until the call has ended or waits for approval."""
        while True:
            deque(self._runner.advance(), maxlen=0)
            if self._call.status != "running":
                return
            self._runner.wait(_POLL_SECONDS)


def _input(tool: Tool, name: str, schema: Schema, typed: str, language: Language) -> Markup:
    kind, hint = schema.get("type"), str(schema.get("description", ""))
    options = [True, False] if kind == "boolean" else schema.get("enum")
    if options:
        words = ["", *(o if isinstance(o, str) else json.dumps(o) for o in options)]
        control = choice(_INPUT + name, [(word, word) for word in words], typed)
    elif kind in ("array", "object"):
        control, hint = text_box(_INPUT + name, typed, lines=3), f"{hint} {IN_JSON.of(language)}"
    else:
        samples = [schema.get("default"), *((e.arguments or {}).get(name) for e in tool.examples)]
        control = text_box(_INPUT + name, typed, str(next(filter(None, samples), "")))
    required = name in tool.parameters.get("required", ())
    return field(name if required else f"{name} ({OPTIONAL.of(language)})", control, hint)


def _questions(tool: Tool, language: Language) -> Child:
    questions = [example.question for example in tool.examples]
    readable = [question for question in questions if detect(question, language) == language]
    buttons = [
        tag("button", "press", question, type="button", data_question=question)
        for question in (readable or questions)[:MOST_QUESTIONS]
    ]
    return join(tag("b", "", ASK.of(language)), row(*buttons)) if buttons else None


def trial_form(
    tool: Tool, language: Language, trial: Trial | None = None, news: Child = None
) -> Markup:
    typed = trial.fields if trial else {}
    inputs = (
        _input(tool, name, schema, typed.get(_INPUT + name, ""), language)
        for name, schema in _parameters(tool).items()
    )
    return bench(
        f"try {tool.name}",
        TITLE.of(language).format(tool.name),
        news,
        purpose(tool, language),
        tag("div", "hint", EXPLANATION.of(language)),
        form(
            hidden("tool", tool.name),
            *inputs,
            row(button(RUN.of(language), "run", "primary"), button(CLOSE.of(language), "close")),
            trial.outcome(language) if trial else None,
        ),
        _questions(tool, language),
    )
