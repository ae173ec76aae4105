"""Models from Hugging Face."""

import random
import shutil

import pytest

from callbacks.engine.text import UserError
from callbacks.ollama.library import FALLBACK_MODEL

REPOSITORY = "Maker/Tiny-1.5B"
WEIGHTS = random.Random(0).randbytes(3_000_000)
FILES = {"config.json": b"{}", "model.safetensors": WEIGHTS, "pytorch_model.bin": b"unneeded"}


@pytest.fixture(autouse=True)
def repository(hub, ollama):
    hub.repositories[REPOSITORY] = FILES


def test_a_repository_is_imported_once_and_leaves_no_copy(hub, ollama, start, home):
    runtime = start(REPOSITORY)
    assert runtime.ready_model().name == REPOSITORY
    assert sorted(ollama.blobs.values(), key=len) == [b"{}", WEIGHTS]
    assert ollama.creations[-1]["quantize"] == "q8_0"
    assert set(ollama.models) == {"scripted:latest", f"{REPOSITORY}:latest"}
    assert sum(path.stat().st_size for path in home.rglob("*") if path.is_file()) < 1000

    hub.repositories.clear()
    assert start(REPOSITORY).ready_model().name == REPOSITORY
    assert ollama.pulls == []


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_an_interrupted_download_goes_on_at_the_next_start(hub, ollama, start, honours_ranges):
    hub.spoil, hub.honours_ranges = lambda content: content[:2_500_000], honours_ranges
    with pytest.raises(UserError, match="goes on from where it stopped"):
        start(REPOSITORY).ready_model()
    hub.downloads.clear()
    start(REPOSITORY).ready_model()
    [(name, first_byte)] = hub.downloads
    assert name == "model.safetensors"
    assert first_byte > 2_000_000
    assert WEIGHTS in ollama.blobs.values()


def test_damaged_weights_are_fetched_afresh(hub, ollama, start):
    hub.spoil = lambda content: content[::-1]
    runtime = start(REPOSITORY)
    assert "arrived damaged" in runtime.wait().text.en
    assert not ollama.blobs
    runtime.retry()
    assert runtime.wait().stage == "ready"


def test_two_apps_that_want_one_model_download_it_once(hub, start):
    for runtime in [start(REPOSITORY), start(REPOSITORY)]:
        assert runtime.ready_model().name == REPOSITORY
    assert len(hub.downloads) == 2


def test_a_full_disk_is_named_before_the_download(hub, start, monkeypatch, home):
    usage = shutil.disk_usage(home)._replace(free=len(WEIGHTS))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert "Make room" in start(REPOSITORY).wait().text.en
    assert hub.downloads == []


def test_with_no_library_and_no_model_the_fallback_is_imported(hub, ollama, start):
    ollama.models, ollama.library = {}, None
    hub.repositories[FALLBACK_MODEL] = FILES
    runtime = start()
    assert runtime.ready_model().name == FALLBACK_MODEL
    assert FALLBACK_MODEL in runtime.status.notice.pt


def test_names_that_look_alike(hub, ollama, start):
    ollama.library = {"someone/tuned:latest": ["completion"], "hf.co/a/b:latest": ["completion"]}
    hub.repositories |= {"a/b": {"b-q4.gguf": b"1"}, "a/empty": {"config.json": b"{}"}}
    assert start("someone/tuned").ready_model().name == "someone/tuned"
    assert start("a/b").ready_model().name == "hf.co/a/b"
    assert "neither safetensors nor GGUF" in start("a/empty").wait().text.en
    with pytest.raises(UserError, match=r"does not offer no/such.*Ollama's library"):
        start("no/such").ready_model()
