"""Shows how far the model is from ready."""

from typing import Any

import gradio as gr
from babel.numbers import format_decimal
from markupsafe import Markup

from callbacks.engine.text import Language, Text
from callbacks.ollama import Runtime
from callbacks.web import browser
from callbacks.web.page import LISTENER, Page, html
from callbacks.web.render.html import join, tag

TRY_AGAIN = Text("Try again", "Tentar de novo")
OF = Text("of", "de")
POLL_SECONDS = 0.5
_REPORT_SETTLING = """let wasStarting = false;
watch("value", () => {
    const starting = Boolean(element.querySelector(".is-starting"));
    if (wasStarting && !starting) trigger("stop");
    wasStarting = starting;
});"""


def _download(done: int, total: int, language: Language) -> Markup:
    done_mb, total_mb = (format_decimal(round(n / 1e6), locale=language) for n in (done, total))
    sizes = f"{done_mb} {OF.of(language)} {total_mb} MB"
    return join(tag("progress", "", value=done, max=total), tag("span", "time", sizes))


class StatusBar:
    def __init__(self, page: Page, runtime: Runtime) -> None:
        self._runtime = runtime
        with page.banner:
            bar = html(script=_REPORT_SETTLING, elem_id="status")
            timer = gr.Timer(POLL_SECONDS, active=False)
        self.outputs = [bar, timer]
        """What `show` fills."""
        self.settled = bar.stop
        """An event: the model has become ready, or has failed to."""
        page.on_show(self.show, self.outputs)
        timer.tick(self.show, None, self.outputs, **LISTENER)
        bar.retry(self._retry, None, self.outputs, **LISTENER)

    def show(self, request: gr.Request) -> tuple[Markup, Any]:
        """The status now. The page goes on asking only until the model is ready."""
        status, language = self._runtime.status, browser.language_of(request)
        retry = tag("button", "", TRY_AGAIN.of(language), data_event="retry")
        line = tag(
            "div",
            f"status is-{status.stage}",
            tag("span", "status-text", status.text.of(language), role="status"),
            _download(status.done_bytes, status.total_bytes, language)
            if status.total_bytes
            else None,
            retry if status.stage == "failed" else None,
        )
        notice = tag("div", "notice", status.notice.of(language)) if status.notice else None
        return join(line, notice), gr.update(active=status.stage != "ready")

    def _retry(self, request: gr.Request) -> tuple[Markup, Any]:
        self._runtime.retry()
        return self.show(request)
