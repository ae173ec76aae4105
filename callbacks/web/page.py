"""The frame of an app: its header, its sections, and labels that follow the language."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar, get_args

import gradio as gr
from gradio.blocks import Block
from markupsafe import Markup

from callbacks.engine.text import Language, Text
from callbacks.web import browser
from callbacks.web.render.html import join, tag

TITLE = "Callback Chat"
TAGLINE = Text("Tool calling for small local models", "Ferramentas para pequenos modelos locais")
NOTICE = Text("Notice", "Aviso")
OTHER_LANGUAGE = Text("Português", "English")

# For every listener: no Gradio spinner, no API entry, and no waiting behind another browser.
LISTENER: dict[str, Any] = {
    "show_progress": "hidden",
    "show_progress_on": [],
    "api_visibility": "private",
    "concurrency_limit": None,
}

_SWITCH_LANGUAGE = f"""() => {{
    const other = document.querySelector(".brand").lang === "pt" ? "en" : "pt";
    document.cookie =
        `{browser.LANGUAGE_COOKIE}=${{other}}; path=/; max-age={browser.COOKIE_SECONDS}`;
}}"""
_DECLARE_LANGUAGE = """watch("value", () => {
    document.documentElement.lang = element.querySelector(".brand").lang;
    trigger("apply");
});"""
_REPORT_CLICKS = """element.addEventListener("click", ({target}) => {
    const source = target.closest("[data-event]");
    if (source) trigger(source.dataset.event, {value: source.dataset.value});
});"""

AnyBlock = TypeVar("AnyBlock", bound=Block)


def html(value: Any = "", *, script: str = "", **settings: Any) -> gr.HTML:
    """A place for our own HTML.

    A click on `<button data-event="select" data-value="3">` inside it fires its `select`
    listeners, whose `gr.EventData` has `.value`. Any of Gradio's event names will do.
    """
    return gr.HTML(value, js_on_load=_REPORT_CLICKS + script, apply_default_css=False, **settings)


def warn(request: gr.Request, text: Text) -> None:
    """Show a passing message. Gradio would read it as HTML."""
    language = browser.language_of(request)
    gr.Warning(str(join(text.of(language))), title=NOTICE.of(language))


class Page:
    """Made and filled inside `with new_page() as page`."""

    def __init__(self, blocks: gr.Blocks) -> None:
        self.blocks = blocks
        self._labels: dict[Block, dict[str, Text]] = {}
        with gr.Row(elem_id="header"):
            self._brand = html(script=_DECLARE_LANGUAGE, elem_id="brand")
            self._switch = self.label(
                gr.Button(size="sm", elem_id="language", elem_classes="quiet"), value=OTHER_LANGUAGE
            )
        self.banner = gr.Column(elem_id="banner")
        """Shown above every section: add to it with `with page.banner`."""
        self.tabs = gr.Tabs(elem_id="sections")
        self._switched = self._switch.click(None, js=_SWITCH_LANGUAGE)

    def label(self, block: AnyBlock, **texts: Text) -> AnyBlock:
        """Keep properties in the reader's language: `page.label(gr.Button(), value=SAVE)`."""
        self._labels[block] = texts
        for name, text in texts.items():
            setattr(block, name, text.en)
        return block

    @contextmanager
    def section(self, name: str, title: Text) -> Iterator[gr.Tab]:
        """A tab, after those made so far."""
        with self.tabs, self.label(gr.Tab(id=name, elem_id=name), label=title) as tab:
            yield tab

    def on_show(self, show: Callable[..., Any], outputs: Sequence[Block]) -> None:
        """Run `show` when the page loads and when its language is switched."""
        for listen in (self.blocks.load, self._switched.then):
            listen(show, None, list(outputs), **LISTENER)

    def translate(self) -> None:
        """Wire up the labels, once they are all known.

        The browser sets them by itself: Gradio revisits every component that the server has ever
        updated on each streamed frame, so labels sent from here would slow every turn.
        """
        updates = {
            language: [
                {"__type__": "update"} | {name: text.of(language) for name, text in texts.items()}
                for texts in self._labels.values()
            ]
            for language in get_args(Language)
        }
        relabel = f"() => ({json.dumps(updates)})[document.documentElement.lang]"
        self._brand.apply(None, None, list(self._labels), js=relabel)
        self.on_show(_brand, [self._brand])


def _brand(request: gr.Request) -> Markup:
    language = browser.language_of(request)
    return tag(
        "div",
        "brand",
        tag("span", "logo", "${}", aria_hidden="true"),
        tag("h1", "", TITLE),
        tag("span", "tagline", TAGLINE.of(language)),
        lang=language,
    )


@contextmanager
def new_page() -> Iterator[Page]:
    with gr.Blocks(title=TITLE, analytics_enabled=False, fill_width=True) as blocks:
        page = Page(blocks)
        yield page
        page.translate()
