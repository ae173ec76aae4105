"""Shows the set-up until it has ended."""

import sys
from collections.abc import Iterator

from callbacks.ollama import Runtime, Status
from callbacks.terminal.output import harmless, language, say, words

POLL_SECONDS = 0.1
LINES_PER_DOWNLOAD = 10


def show_set_up(runtime: Runtime) -> None:
    """As one line that changes, on a terminal."""
    if not sys.stderr.isatty():
        _list_steps(runtime)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(20)
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("")
        for status in _steps(runtime):
            done = 100 * status.done_bytes / (status.total_bytes + 1)
            progress.update(task, description=harmless(_line(status)), completed=done)
    _show_notice(runtime)


def narrate(runtime: Runtime) -> None:
    """As a line for each step and one for the outcome, beside a page that shows the same."""
    _list_steps(runtime)
    status = runtime.status
    say(status.text, "green" if status.stage == "ready" else "red")


def _list_steps(runtime: Runtime) -> None:
    shown = None
    for status in _steps(runtime):
        step = status.text, LINES_PER_DOWNLOAD * status.done_bytes // (status.total_bytes + 1)
        if step != shown:
            say(_line(status))
            shown = step
    _show_notice(runtime)


def _steps(runtime: Runtime) -> Iterator[Status]:
    while (status := runtime.wait(POLL_SECONDS)).stage == "starting":
        yield status


def _line(status: Status) -> str:
    text = status.text.of(language())
    if not status.total_bytes:
        return text
    done, total = round(status.done_bytes / 1e6), round(status.total_bytes / 1e6)
    return f"{text} {done} {words('of', 'de')} {total} MB"


def _show_notice(runtime: Runtime) -> None:
    if notice := runtime.status.notice:
        say(notice, "yellow")
