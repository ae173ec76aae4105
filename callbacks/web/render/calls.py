"""A call: its card, and its highlight in a text."""

import json

from markupsafe import Markup

from callbacks.engine.record import Call
from callbacks.engine.text import Language, Text
from callbacks.web.render.html import colour, duration, join, tag

SAMPLE = Text("sample data", "dados de exemplo")
EDITED = Text("edited", "editado")
REPEATED = Text("result reused", "resultado reaproveitado")
OFFLINE = Text(
    "No network? Switch on “Sample data”, under the message box, and press Retry.",
    "Sem internet? Ligue “Dados de exemplo”, abaixo da caixa de mensagem, e clique em Repetir.",
)
STATUS = {
    "awaiting": Text("waiting for approval", "aguardando aprovação"),
    "running": Text("running", "executando"),
    "failed": Text("failed", "falhou"),
    "denied": Text("denied", "negada"),
    "invalid": Text("invalid, not run", "inválida, não executada"),
    "unused": Text("set aside, not run", "descartada, não executada"),
}


def highlight(call: Call, text: str) -> Markup:
    return tag("mark", f"{colour(call.number)} is-{call.status}", text)


def sample_badge(language: Language) -> Markup:
    return tag("span", "badge sample", SAMPLE.of(language))


def edited_badge(language: Language) -> Markup:
    return tag("span", "badge edited", EDITED.of(language))


def offline_hint(language: Language) -> Markup:
    return tag("div", "remark", OFFLINE.of(language))


def _status_badge(call: Call, language: Language) -> Markup | None:
    if call.repeated:
        return tag("span", "badge", REPEATED.of(language))
    if call.status == "done":
        return None
    return tag("span", f"badge is-{call.status}", STATUS[call.status].of(language))


def chip(call: Call) -> Markup:
    return tag("span", f"chip {colour(call.number)} is-{call.status}", call.name or "?")


def arguments(call: Call) -> str:
    return ", ".join(
        f"{name}={json.dumps(value, ensure_ascii=False, default=str)}"
        for name, value in call.arguments.items()
    )


def signature(call: Call) -> Markup:
    return tag("span", "signature", tag("b", "", call.name or "?"), f"({arguments(call)})")


def card(call: Call, language: Language) -> Markup:
    ran = call.status in ("done", "failed") and not (call.repeated or call.edited)
    head = join(
        signature(call),
        edited_badge(language) if call.edited else None,
        sample_badge(language) if call.sample else None,
        _status_badge(call, language),
        tag("span", "time", duration(call.seconds, language)) if ran else None,
    )
    return tag(
        "div",
        f"call {colour(call.number)} is-{call.status}",
        tag("div", "call-head", head),
        tag("div", "call-result", call.result) if call.result else None,
        tag("div", "credit", call.credit) if call.credit else None,
        offline_hint(language) if call.offline else None,
    )
