"""Turns a Hugging Face repository into an Ollama model, through Ollama's HTTP API alone."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from callbacks.engine.text import Text, UserError
from callbacks.ollama import huggingface
from callbacks.ollama.connection import PATIENT_SECONDS, Connection, Json, RefusedError
from callbacks.ollama.host import Host
from callbacks.ollama.huggingface import File
from callbacks.ollama.locking import alone
from callbacks.ollama.progress import Report
from callbacks.paths import data_folder

DRAFT_TAG = ":callback-chat-draft"
# The download, Ollama's copy, its 16-bit conversion (twice, for a moment) and the result.
DISK_FACTOR = 4


def imported_name(repository: str) -> str:
    """The repository's own id, less the dots that Ollama forbids in a namespace."""
    owner, _, model = repository.partition("/")
    return f"{owner.replace('.', '_')}/{model}"


def import_model(host: Host, repository: str, files: list[File], report: Report) -> None:
    name = imported_name(repository)
    folder = data_folder() / "downloads" / name.replace("/", "--")
    with alone(folder.with_name(f"{folder.name}.lock"), report):
        with suppress(RefusedError):
            Connection(host).fetch("/api/show", {"model": name})
            return  # Another copy of the app got there first.
        folder.mkdir(exist_ok=True)
        _check_room(repository, files, folder, DISK_FACTOR if host.is_loopback else 1)
        digests = huggingface.download(repository, files, folder, report)
        _upload(host, repository, files, digests, folder, report)
        _convert(host, repository, digests, report)
        shutil.rmtree(folder)
    if host.is_loopback:
        _remove_uploaded_weights(host, name, digests)


def _check_room(repository: str, files: list[File], folder: Path, factor: int) -> None:
    stored = sum(path.stat().st_size for path in folder.iterdir())
    needed = factor * sum(file.size for file in files) - stored
    if (free := shutil.disk_usage(folder).free) < needed:
        raise UserError(
            f"Importing {repository} needs {needed / 1e9:.0f} GB of disk for a while, and "
            f"{free / 1e9:.0f} GB are free. Make room, or choose a smaller model.",
            f"Importar {repository} exige {needed / 1e9:.0f} GB de disco por um tempo, e há "
            f"{free / 1e9:.0f} GB livres. Libere espaço, ou escolha um modelo menor.",
        )


def _upload(
    host: Host,
    repository: str,
    files: list[File],
    digests: dict[str, str],
    folder: Path,
    report: Report,
) -> None:
    text = Text(f"Handing {repository} to Ollama…", f"Entregando {repository} ao Ollama…")
    total, done = sum(file.size for file in files), 0

    def blocks(path: Path) -> Iterator[bytes]:
        nonlocal done
        with path.open("rb") as stored:
            while block := stored.read(huggingface.BLOCK_BYTES):
                done += len(block)
                report(text, done, total)
                yield block

    for file in files:
        blob = f"/api/blobs/sha256:{digests[file.name]}"
        if Connection(host).exists(blob):
            done += file.size
        else:
            Connection(host, PATIENT_SECONDS).upload(blob, blocks(folder / file.version))


def _convert(host: Host, repository: str, digests: dict[str, str], report: Report) -> None:
    """In two steps, because deleting a model is the API's only way to free the 16-bit copy."""
    text = Text(
        f"Converting {repository}, which happens only once…",
        f"Convertendo {repository}, o que só acontece uma vez…",
    )
    name = imported_name(repository)
    draft = name + DRAFT_TAG
    steps: list[Json] = [
        {"model": draft, "files": {file: f"sha256:{digest}" for file, digest in digests.items()}},
        {"model": name, "from": draft, "quantize": "q8_0"},
    ]
    try:
        for step in steps:
            report(text)
            for _ in Connection(host, PATIENT_SECONDS).progress("/api/create", step):
                report(text)
    except RefusedError as error:
        raise UserError(
            f"Ollama could not convert {repository} ({error.reason}). Choose another model, or "
            f"a GGUF version of this one. The download is in {data_folder() / 'downloads'}.",
            f"O Ollama não conseguiu converter {repository} ({error.reason}). Escolha outro "
            f"modelo, ou uma versão GGUF deste. O download está em {data_folder() / 'downloads'}.",
        ) from None
    finally:
        with suppress(UserError):
            Connection(host).delete("/api/delete", {"model": draft})


def _remove_uploaded_weights(host: Host, name: str, digests: dict[str, str]) -> None:
    """No model refers to them, and the API cannot delete them. Ollama would at its next start."""
    shown = Connection(host).fetch("/api/show", {"model": name})
    weights = re.search(r"^FROM (.+)sha256-\w+$", shown.get("modelfile", ""), re.MULTILINE)
    if weights and shown.get("details", {}).get("format") == "gguf":
        for file, digest in digests.items():
            if file.endswith(".safetensors"):
                with suppress(OSError):
                    Path(f"{weights[1]}sha256-{digest}").unlink()
