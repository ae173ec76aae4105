"""What a conversation's user can set: sample data, the home city, the model's own tool format."""

from collections.abc import Callable, Iterator
from typing import Any

import gradio as gr

from callbacks.engine.text import Text, UserError
from callbacks.web import browser
from callbacks.web.chat_view import ChatView, Frame
from callbacks.web.page import LISTENER, warn

SETTINGS = Text("Settings", "Ajustes")
SAMPLE_DATA = Text("Sample data", "Dados de exemplo")
HOME_CITY = Text("Home city", "Sua cidade")
HOME_CITY_INFO = Text(
    "For questions about the weather that name no city.",
    "Para perguntas sobre o tempo que não citam uma cidade.",
)
YOUR_CITY = Text("Your city, to remember", "Sua cidade, para lembrar")
SAVE = Text("Save", "Salvar")
SAVED = Text("Saved", "Salvo")
NO_CITY = Text("Type the name of a city first.", "Escreva primeiro o nome de uma cidade.")
NATIVE_TOOLS = Text(
    "Use the model's own tool format", "Usar o formato de ferramentas do próprio modelo"
)
NATIVE_TOOLS_INFO = Text(
    "This model was trained to call tools. Switch this on to compare that with placeholders.",
    "Este modelo foi treinado para chamar ferramentas. Ligue para comparar com os marcadores.",
)
CITY_CHARACTERS = 100


class Settings:
    def __init__(
        self, view: ChatView, remember_city: Callable[[str | None], None] | None = None
    ) -> None:
        """Without `remember_city`, the home city lasts as long as the conversation."""
        self.view = view
        self._remember_city = remember_city
        self._lay_out()
        self.outputs = [self._sample, self._city, self._native, self._native_row]
        """What `show` fills."""
        view.page.on_show(self.show, self.outputs)
        self.section.select(self.show, None, self.outputs, **LISTENER)
        self._sample.input(self._set_sample, self._sample, **LISTENER)
        self._native.input(self._set_native, self._native, **LISTENER)
        gr.on([self._city.submit, self._save.click], self._save_city, self._city, **LISTENER)
        view.on_turn([self._asked_city.submit, self._answer.click], self._resume, self._asked_city)

    def _lay_out(self) -> None:
        view, label = self.view, self.view.page.label
        city_box: dict[str, Any] = {"max_lines": 1, "max_length": CITY_CHARACTERS}
        with view.toolbar:
            switch = gr.Checkbox(container=False, elem_id="sample-data", elem_classes="switch")
            self._sample = label(switch, label=SAMPLE_DATA)
        with view.prompts, gr.Row(elem_id="ask-city"):
            box = gr.Textbox(show_label=False, container=False, **city_box)
            self._asked_city = label(box, label=YOUR_CITY, placeholder=YOUR_CITY)
            self._answer = label(gr.Button(variant="primary"), value=SAVE)
        with view.page.section("settings", SETTINGS) as self.section:
            self.top = gr.Column(elem_id="settings-top")
            """For settings that come before these."""
            with gr.Row(elem_classes="setting"):
                box = gr.Textbox(elem_id="home-city", **city_box)
                self._city = label(box, label=HOME_CITY, info=HOME_CITY_INFO)
                self._save = label(gr.Button(variant="primary", scale=0), value=SAVE)
            with gr.Row(visible=False, elem_classes="setting") as self._native_row:
                switch = gr.Checkbox(elem_id="native-tools", elem_classes="switch")
                self._native = label(switch, label=NATIVE_TOOLS, info=NATIVE_TOOLS_INFO)

    def show(self, request: gr.Request) -> tuple[Any, ...]:
        options, model = self.view.conversation(request).options, self.view.runner.runtime.model
        offered = model is not None and "tools" in model.capabilities
        city = options.home_city or ""
        return options.sample_data, city, options.native_tools, gr.update(visible=offered)

    def _set_sample(self, on: bool, request: gr.Request) -> None:
        self.view.conversation(request).configure(sample_data=bool(on))

    def _set_native(self, on: bool, request: gr.Request) -> None:
        self.view.conversation(request).configure(native_tools=bool(on))

    def _set_city(self, typed: str | None, request: gr.Request) -> bool:
        """Whether it could be stored. The conversation gets it either way."""
        city = " ".join((typed or "")[:CITY_CHARACTERS].split()) or None
        self.view.conversation(request).configure(home_city=city)
        try:
            if self._remember_city:
                self._remember_city(city)
        except UserError as error:
            warn(request, error.text)
            return False
        return True

    def _save_city(self, typed: str | None, request: gr.Request) -> None:
        if self._set_city(typed, request):
            language = browser.language_of(request)
            gr.Success(SAVED.of(language), title=HOME_CITY.of(language), duration=3)

    def _resume(self, typed: str | None, request: gr.Request) -> Iterator[Frame]:
        if typed and typed.strip():
            self._set_city(typed, request)
            yield from self.view.ask_again(request)
        else:
            warn(request, NO_CITY)
            yield from self.view.show(request)
