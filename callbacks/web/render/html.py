"""Builds HTML in which every plain string stays text."""

from markupsafe import Markup, escape

from callbacks.engine.text import Language

Child = str | None

CALL_COLOURS = 6


def join(*children: Child) -> Markup:
    """The children in a row: `Markup` as it is, any other string escaped."""
    return Markup("".join(escape(child) for child in children if child))


def tag(name: str, classes: str, *children: Child, **attributes: object) -> Markup:
    """An element. `aria_label=` becomes `aria-label`, and an empty attribute is left out."""
    written = "".join(
        f' {key.replace("_", "-")}="{escape(value)}"'
        for key, value in {"class": classes, **attributes}.items()
        if value is not None and value != ""
    )
    return Markup(f"<{name}{written}>{join(*children)}</{name}>")


def fold(title: Child, *children: Child, is_open: bool = False, classes: str = "") -> Markup:
    """A section that opens and closes without any script."""
    body = tag("div", "stack", *children)
    state = "open" if is_open else None
    return tag("details", f"fold {classes}", tag("summary", "", title), body, open=state)


def colour(call_number: int) -> str:
    """The class that gives a call the same colour wherever it shows."""
    return f"colour-{call_number % CALL_COLOURS}"


def duration(seconds: float, language: Language) -> str:
    if seconds < 1:
        return f"{max(1, round(seconds * 1000))} ms"
    return f"{seconds:.1f} s".replace(".", "," if language == "pt" else ".")
