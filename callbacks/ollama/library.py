"""Which models a server has, and how it gets another."""

import math
import re
import threading

from callbacks.engine.text import Text, UserError
from callbacks.ollama import huggingface
from callbacks.ollama.connection import PATIENT_SECONDS, Connection, Json, RefusedError
from callbacks.ollama.host import Host
from callbacks.ollama.importing import DRAFT_TAG, import_model, imported_name
from callbacks.ollama.model import OllamaModel
from callbacks.ollama.progress import Report, downloading

DEFAULT_MODEL = "qwen3:0.6b"
FALLBACK_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
# The size of the fallback model: big enough to call tools, small enough for a laptop.
GOOD_BYTES = 1.8e9
# How long Ollama's library may take to begin, with and without another model at hand.
BRIEF_SECONDS = 5
LIBRARY_SECONDS = 60

_NAME = re.compile(r"\w[\w./:@-]{0,255}", re.ASCII)


class NotPulledError(UserError):
    """Ollama's library lacks the model, or cannot be reached."""


def chat_models(host: Host) -> list[str]:
    """The installed models that chat on the server itself, those of a good size first."""
    models = [
        model
        for model in _installed(host)
        if not model.get("remote_host") and "completion" in _capabilities(host, model["name"])
    ]
    models.sort(key=lambda model: abs(math.log((model.get("size") or 1) / GOOD_BYTES)))
    return [model["name"].removesuffix(":latest") for model in models]


def get_default_model(host: Host, report: Report) -> tuple[str, Text | None]:
    """The name of the model to use and, if it is not the default, why."""
    if name := _find(host, DEFAULT_MODEL):
        return name, None
    at_hand = chat_models(host)
    try:
        return _pull(host, DEFAULT_MODEL, report, BRIEF_SECONDS if at_hand else None), None
    except NotPulledError:
        name = at_hand[0] if at_hand else get_model(host, FALLBACK_MODEL, report)
    return name, Text(
        f"Using {name}, because {DEFAULT_MODEL} could not be downloaded from Ollama's library.",
        f"Usando {name}, porque não foi possível baixar {DEFAULT_MODEL} da biblioteca do Ollama.",
    )


def get_model(host: Host, wanted: str, report: Report) -> str:
    """Make sure that the server has the model, and return its name there."""
    if not _NAME.fullmatch(wanted):
        raise UserError(
            f"“{wanted}” is not a model's name. Write it like {DEFAULT_MODEL} or {FALLBACK_MODEL}.",
            f"“{wanted}” não é um nome de modelo. Use um como {DEFAULT_MODEL} ou {FALLBACK_MODEL}.",
        )
    if not huggingface.REPOSITORY_ID.fullmatch(wanted):
        return _find(host, wanted) or _pull(host, wanted, report)
    return _find(host, imported_name(wanted)) or _get_from_either_hub(host, wanted, report)


def _get_from_either_hub(host: Host, wanted: str, report: Report) -> str:
    """Both Hugging Face and Ollama's library have names like `owner/model`."""
    if name := _find(host, f"hf.co/{wanted}"):
        return name
    report(downloading(wanted))
    try:
        files = huggingface.list_files(wanted)
    except huggingface.UnavailableError as error:
        try:
            return _pull(host, wanted, report)
        except NotPulledError:
            raise UserError(
                f"{error.text.en} Ollama's library did not provide it either.",
                f"{error.text.pt} A biblioteca do Ollama também não o forneceu.",
            ) from None
    sources = [file for file in files if not file.name.endswith(".gguf")]
    if any(file.name.endswith(".safetensors") for file in sources):
        import_model(host, wanted, sources, report)
        return imported_name(wanted)
    if sources != files:
        return _pull(host, f"hf.co/{wanted}", report)
    raise UserError(
        f"{wanted} has neither safetensors nor GGUF weights. Choose another model.",
        f"{wanted} não tem pesos em safetensors nem em GGUF. Escolha outro modelo.",
    )


def _pull(host: Host, name: str, report: Report, seconds_to_begin: float | None = None) -> str:
    text = downloading(name)
    report(text)
    connection = Connection(host, PATIENT_SECONDS)
    # A network that drops packets would keep Ollama trying for minutes.
    give_up = threading.Timer(seconds_to_begin or LIBRARY_SECONDS, connection.hang_up)
    give_up.daemon = True
    give_up.start()
    layers: dict[str, tuple[int, int]] = {}
    try:
        for line in connection.progress("/api/pull", {"model": name}):
            if "total" in line:
                give_up.cancel()
                layers[line["digest"]] = (line.get("completed", 0), line["total"])
                report(text, *map(sum, zip(*layers.values(), strict=True)))
    except RefusedError as error:
        raise _not_pulled(name, error.reason) from None
    except UserError:
        if connection.hung_up:
            raise _not_pulled(name, "timeout") from None
        raise
    finally:
        give_up.cancel()
    return name


def _not_pulled(name: str, reason: str) -> NotPulledError:
    if "file does not exist" in reason:
        return NotPulledError(
            f"Ollama's library has no model named {name}. Look it up at ollama.com/library.",
            f"A biblioteca do Ollama não tem o modelo {name}. Procure-o em ollama.com/library.",
        )
    return NotPulledError(
        f"Ollama could not download {name} ({reason}). Check the internet connection and "
        "try again, or choose an installed model.",
        f"O Ollama não conseguiu baixar {name} ({reason}). Verifique a internet e tente de "
        "novo, ou escolha um modelo instalado.",
    )


def _installed(host: Host) -> list[Json]:
    models = Connection(host).fetch("/api/tags").get("models") or []
    return [model for model in models if not model["name"].endswith(DRAFT_TAG)]


def _find(host: Host, name: str) -> str | None:
    spellings = (name.casefold(), f"{name}:latest".casefold())
    found = (m["name"] for m in _installed(host) if m["name"].casefold() in spellings)
    return next((match.removesuffix(":latest") for match in found), None)


def _capabilities(host: Host, name: str) -> frozenset[str]:
    try:
        return OllamaModel(name, host).capabilities
    except UserError:  # One damaged model should not hide the others.
        return frozenset()
