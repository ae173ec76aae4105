"""The owner's choice of model, temperature and thinking."""

import threading
from contextlib import suppress
from typing import Any

import gradio as gr
from markupsafe import Markup

from callbacks.engine.text import Text, UserError
from callbacks.ollama.library import DEFAULT_MODEL, FALLBACK_MODEL
from callbacks.preferences import MOST_TEMPERATURE, Preferences
from callbacks.web import browser
from callbacks.web.page import LISTENER, warn
from callbacks.web.render.html import tag
from callbacks.web.settings import Settings
from callbacks.web.status import StatusBar
from callbacks.web.workshop.controls import (
    EVERY_CLICK,
    Action,
    button,
    choice,
    field,
    form,
    place,
    problem,
    row,
    text_box,
)

MODEL = Text("Model", "Modelo")
MODEL_HINT = Text(
    "The models on this computer. Larger ones answer better, and more slowly.",
    "Os modelos deste computador. Os maiores respondem melhor, e mais devagar.",
)
ANOTHER = Text("Get another model", "Baixar outro modelo")
ANOTHER_HINT = Text(
    f"A name from ollama.com/library, such as {DEFAULT_MODEL}, or from Hugging Face, such as "
    f"{FALLBACK_MODEL}. To cancel a download, choose a model above.",
    f"Um nome de ollama.com/library, como {DEFAULT_MODEL}, ou do Hugging Face, como "
    f"{FALLBACK_MODEL}. Para cancelar um download, escolha um modelo acima.",
)
GET = Text("Get", "Baixar")
CHOOSE = Text("Choose…", "Escolha…")
NO_NAME = Text("Type the name of a model first.", "Escreva primeiro o nome de um modelo.")
TEMPERATURE = Text("Temperature", "Temperatura")
TEMPERATURE_INFO = Text(
    "At 0, answers are steadiest, which suits tools. Higher gives more variety and more mistakes.",
    "Em 0, as respostas variam menos, o que é bom para ferramentas. Acima, variam e erram mais.",
)
THINK = Text("Think before answering", "Pensar antes de responder")
THINK_INFO = Text(
    "Slower, and sometimes more accurate. Only some models can, such as qwen3.",
    "Mais lento e, às vezes, mais preciso. Só alguns modelos conseguem, como o qwen3.",
)


class ModelSettings:
    def __init__(self, settings: Settings, status: StatusBar) -> None:
        self._view = view = settings.view
        self._runtime = view.runner.runtime
        with settings.top:
            with gr.Row(elem_classes="setting"):
                chooser = place("models")
            with gr.Column(elem_classes="setting", elem_id="sampling"):
                slider = gr.Slider(
                    0, MOST_TEMPERATURE, 0, step=0.1, buttons=[], elem_id="temperature"
                )
                view.page.label(slider, label=TEMPERATURE, info=TEMPERATURE_INFO)
                think = gr.Checkbox(elem_id="think", elem_classes="switch")
                view.page.label(think, label=THINK, info=THINK_INFO)
        shown = [chooser, slider, think]
        view.page.on_show(self._show, shown)
        settings.section.select(self._show, None, shown, **LISTENER)
        last: dict[str, Any] = LISTENER | {"trigger_mode": "always_last"}
        slider.input(self._set_temperature, slider, **last)
        think.input(self._set_think, think, **last)

        chosen = chooser.submit(self._switch, None, chooser, **EVERY_CLICK)
        chosen.then(status.show, None, status.outputs, **LISTENER).then(
            self._show, None, shown, **LISTENER
        )
        status.settled(self._show, None, shown, **LISTENER)
        status.settled(settings.show, None, settings.outputs, **LISTENER)

    def _chooser(self, request: gr.Request, error: Text | None = None) -> Markup:
        language, runtime = browser.language_of(request), self._runtime
        try:
            names = runtime.installed_models()
        except UserError as unreachable:
            names, error = [], unreachable.text
        model = runtime.model if runtime.status.stage == "ready" else None
        current = model.name.removesuffix(":latest") if model else ""
        options = [(name, name or CHOOSE.of(language)) for name in dict.fromkeys([current, *names])]
        wanted = field(ANOTHER.of(language), text_box("wanted", "", DEFAULT_MODEL))
        return form(
            field(
                MODEL.of(language),
                choice("model", options, current, "use"),
                MODEL_HINT.of(language),
            ),
            row(wanted, button(GET.of(language), "get", "primary")),
            tag("div", "hint", ANOTHER_HINT.of(language)),
            problem(error, language),
        )

    def _show(self, request: gr.Request) -> tuple[Any, ...]:
        options, model = self._view.conversation(request).options, self._runtime.model
        can_think = model is not None and "thinking" in model.capabilities
        think = gr.update(value=options.think and can_think, interactive=can_think)
        return self._chooser(request), options.temperature, think

    def _switch(self, event: gr.EventData, request: gr.Request) -> Markup:
        action = Action.of(event, request)
        name = action.fields["wanted" if action.name == "get" else "model"].strip()
        if not name:
            return self._chooser(request, NO_NAME)
        self._runtime.switch(name)
        threading.Thread(target=self._remember, daemon=True).start()
        return self._chooser(request)

    def _remember(self) -> None:
        """Only a model that works is remembered. The page may be closed by then."""
        status, model = self._runtime.wait(), self._runtime.model
        if model and not status.notice:
            with suppress(UserError):
                Preferences.remember(model=model.name)

    def _set_temperature(self, value: float | None, request: gr.Request) -> None:
        if value is not None:
            self._set(request, temperature=min(max(float(value), 0), MOST_TEMPERATURE))

    def _set_think(self, on: bool, request: gr.Request) -> None:
        self._set(request, think=bool(on))

    def _set(self, request: gr.Request, **changes: Any) -> None:
        self._view.conversations.configure(**changes)
        try:
            Preferences.remember(**changes)
        except UserError as error:
            warn(request, error.text)
