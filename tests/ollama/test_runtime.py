"""Choosing, pulling, warming and switching models."""

import threading

import pytest

from callbacks.engine.text import UserError
from tests.support.scripted_ollama import Crash, Error, Gate
from tests.support.waiting import PATIENCE, eventually


def test_the_default_model_is_pulled_with_sizes_and_is_ready_only_once_warm(ollama, start):
    gate, warmed = Gate(), threading.Event()
    ollama.pull_steps = [gate]
    runtime = start(warm=lambda _: warmed.wait(PATIENCE))
    eventually(lambda: runtime.status.done_bytes)
    assert (runtime.status.done_bytes, runtime.status.total_bytes) == (250_000_000, 500_000_000)
    assert runtime.status.text.pt == "Baixando qwen3:0.6b…"
    gate.release()
    eventually(lambda: "instructions" in runtime.status.text.en)
    assert (runtime.status.stage, runtime.model) == ("starting", None)
    warmed.set()
    assert runtime.ready_model().name == "qwen3:0.6b"
    assert runtime.status.notice is None


def test_an_installed_model_needs_no_network(ollama, start):
    ollama.models |= {"qwen3:0.6b": ["completion"], "Owner/Model:latest": ["completion"]}
    assert start().ready_model().name == "qwen3:0.6b"
    assert start("owner/model").ready_model().name == "Owner/Model"
    assert ollama.pulls == []


def test_without_the_library_an_installed_chat_model_of_a_good_size_is_used(ollama, start):
    ollama.library = None
    ollama.models |= {"huge:1": ["completion"], "fair:1": ["completion"], "embed:1": ["embedding"]}
    ollama.sizes = {"huge:1": 40e9, "fair:1": 1e9, "embed:1": 1.8e9}
    runtime = start()
    assert runtime.ready_model().name == "fair:1"
    assert runtime.status.notice.en.startswith("Using fair:1, because qwen3:0.6b")
    assert runtime.installed_models() == ["fair:1", "scripted", "huge:1"]


def test_a_library_that_never_answers_is_not_waited_for(ollama, start, monkeypatch):
    monkeypatch.setattr("callbacks.ollama.library.BRIEF_SECONDS", 0.1)
    ollama.manifest_steps = [Gate()]
    assert start().ready_model().name == "scripted"


@pytest.mark.parametrize(
    ("name", "words"),
    [("absent:1b", "no model named absent:1b"), ("two words", "not a model"), ("embed", "chat")],
)
def test_a_chosen_model_is_never_replaced_by_another(ollama, start, name, words):
    ollama.models["embed:latest"] = ["embedding"]
    with pytest.raises(UserError, match=words):
        start(name).ready_model()


@pytest.mark.parametrize("fault", [Error("connection reset"), Crash()])
def test_a_broken_pull_can_be_retried(ollama, start, fault):
    ollama.pull_steps = [fault]
    runtime = start("qwen3:0.6b")
    assert "try again" in runtime.wait().text.en
    ollama.pull_steps = []
    runtime.retry()
    assert runtime.wait().stage == "ready"


def test_a_named_server_that_is_down_is_used_once_it_is_back(ollama, start, home):
    ollama.stop()
    runtime = start("scripted")
    status = runtime.wait()
    assert status.stage == "failed"
    assert ollama.url in status.text.en
    assert not (home / "ollama").exists()
    ollama.start()
    assert eventually(lambda: runtime.model).name == "scripted"


def test_the_old_model_serves_during_a_switch_and_after_one_that_fails(ollama, start):
    runtime = start("scripted")
    old = runtime.ready_model()
    runtime.switch("absent")
    status = runtime.wait()
    assert (status.stage, runtime.model) == ("ready", old)
    assert status.notice.en.startswith("Still using scripted. Ollama's library has no model")

    ollama.pull_steps = [gate := Gate()]
    runtime.switch("qwen3:0.6b")
    gate.wait_until_reached()
    assert runtime.model is old
    gate.release()
    assert runtime.ready_model().name == "qwen3:0.6b"
    assert runtime.status.notice is None


def test_a_switch_overrides_a_download_in_progress(ollama, start):
    ollama.pull_steps = [gate := Gate()]
    warmed = []
    runtime = start("qwen3:0.6b", warm=lambda model: warmed.append(model.name))
    gate.wait_until_reached()
    runtime.switch("scripted")
    gate.release()
    assert runtime.ready_model().name == "scripted"
    assert warmed == ["scripted"]


def test_the_model_is_kept_loaded_with_the_same_context(ollama, start, monkeypatch):
    monkeypatch.setattr("callbacks.ollama.runtime.RENEW_SECONDS", 0)
    start("scripted")
    eventually(lambda: len(ollama.warm_ups) > 2)
    assert {request.body["options"]["num_ctx"] for request in ollama.warm_ups} == {4096}


def test_a_bug_in_the_set_up_is_words_and_a_log(ollama, start, home):
    status = start("scripted", warm=lambda _: 1 / 0).wait()
    assert status.stage == "failed"
    assert "last-error.txt" in status.text.en
    assert "ZeroDivisionError" in (home / "last-error.txt").read_text()
