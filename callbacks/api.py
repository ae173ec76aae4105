"""A conversation from Python, with Ollama and the model set up as for the page."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from callbacks.engine.chat import Chat
from callbacks.engine.options import Options
from callbacks.engine.tool import Tool
from callbacks.ollama import Runtime


@contextmanager
def open_chat(
    tools: Sequence[Tool],
    options: Options | None = None,
    *,
    model: str | None = None,
    context_tokens: int | None = None,
    watch: Callable[[Runtime], object] = Runtime.wait,
) -> Iterator[Chat]:
    """Raises `UserError` if no model can be had. `watch` may show the set-up's progress."""
    chosen = options or Options()
    with Runtime(model, context_tokens=context_tokens) as runtime:
        runtime.start(warm=lambda loaded: Chat(loaded, tools, chosen).warm())
        watch(runtime)
        yield Chat(runtime.ready_model(), tools, chosen)
