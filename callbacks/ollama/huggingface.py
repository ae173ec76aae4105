"""Downloads a model's files from Hugging Face, going on from where an earlier try ended."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import requests

from callbacks.engine.text import UserError
from callbacks.ollama.progress import Report, downloading

BLOCK_BYTES = 1 << 20
TIMEOUT = (10, 120)

REPOSITORY_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_NEEDED = re.compile(r"[\w.-]+\.(json|gguf)|model[\w.-]*\.safetensors|tokenizer\.model", re.ASCII)


class UnavailableError(UserError):
    """Hugging Face cannot be reached, or does not offer the repository."""


@dataclass(frozen=True)
class File:
    name: str
    size: int
    version: str
    """Changes with the content, and is safe as a file name."""
    sha256: str | None


def list_files(repository: str) -> list[File]:
    with _get(repository, f"api/models/{repository}/tree/main") as response:
        return [
            File(e["path"], e["size"], re.sub(r"\W", "", e["oid"]), e.get("lfs", {}).get("oid"))
            for e in response.json()
            if e["type"] == "file" and _NEEDED.fullmatch(e["path"])
        ]


def download(repository: str, files: list[File], folder: Path, report: Report) -> dict[str, str]:
    """Fetch each file to `folder / file.version`, and return its SHA-256 by name."""
    text, total, done = downloading(repository), sum(file.size for file in files), 0
    digests = {}
    for file in files:
        digest = hashlib.sha256()
        for block in _blocks(repository, file, folder / file.version):
            digest.update(block)
            done += len(block)
            report(text, done, total)
        digests[file.name] = digest.hexdigest()
        wrong_size = (folder / file.version).stat().st_size != file.size
        if wrong_size or file.sha256 not in (None, digests[file.name]):
            (folder / file.version).unlink()
            raise UserError(
                f"The file {file.name} of {repository} arrived damaged. Try again.",
                f"O arquivo {file.name} de {repository} chegou danificado. Tente de novo.",
            )
    return digests


def _blocks(repository: str, file: File, path: Path) -> Iterator[bytes]:
    """The whole content: what is on disk already, then the rest as it is fetched and stored."""
    with path.open("a+b") as stored:
        start = stored.tell()
        stored.seek(0)
        yield from iter(lambda: stored.read(BLOCK_BYTES), b"")
        if start < file.size:
            with _get(repository, f"{repository}/resolve/main/{file.name}", start) as response:
                to_skip = 0 if response.status_code == 206 else start
                for block in response.iter_content(BLOCK_BYTES):
                    fresh, to_skip = block[to_skip:], max(0, to_skip - len(block))
                    stored.write(fresh)
                    yield fresh


@contextmanager
def _get(repository: str, path: str, start: int = 0) -> Iterator[requests.Response]:
    endpoint = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    headers = {"Range": f"bytes={start}-", "Accept-Encoding": "identity"} if start else {}
    if token := os.environ.get("HF_TOKEN", "").strip():
        headers["Authorization"] = f"Bearer {token}"
    try:
        with requests.get(
            f"{endpoint}/{path}", headers=headers, stream=True, timeout=TIMEOUT
        ) as response:
            if response.status_code in (401, 403, 404):
                raise UnavailableError(
                    f"Hugging Face does not offer {repository}. Check the spelling; for a "
                    "private or gated model, accept its terms there and set HF_TOKEN.",
                    f"O Hugging Face não oferece {repository}. Confira o nome; se o modelo for "
                    "privado ou restrito, aceite os termos dele lá e defina HF_TOKEN.",
                )
            response.raise_for_status()
            yield response
    except requests.RequestException:
        raise UnavailableError(
            f"{repository} could not be downloaded from Hugging Face. Check the internet "
            "connection and try again: the download goes on from where it stopped.",
            f"Não foi possível baixar {repository} do Hugging Face. Verifique a internet e "
            "tente de novo: o download continua de onde parou.",
        ) from None
