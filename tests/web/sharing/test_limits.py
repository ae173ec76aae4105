"""The limits and the line, through the page's own protocol."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.scripted_ollama import Gate
from tests.support.visitors import Visitor
from tests.support.waiting import PATIENCE, eventually


def read_until(messages, words):
    assert any(words in str(message) for message in messages)


def test_sizes_are_refused_before_the_model(share, ollama):
    visitor = Visitor(share().address, "pt")
    assert "o limite é 2000" in visitor.ask("a" * 2001).notices[0]
    refused = visitor.ask("a" * 70_000)
    assert (refused.status, "longa demais" in refused.notices[0]) == (413, True)
    without_length = visitor.post("/gradio_api/queue/join", data=iter([b" " * 7000] * 10))
    assert without_length.status_code == 413
    assert not ollama.requests


def test_rates_count_visitors_not_addresses(share, ollama):
    ollama.respond = lambda _: "Hello."
    link = share(visitor_turns_per_minute=1, link_turns_per_minute=2, tokens_per_pass=77)
    first, second, third = (Visitor(link.address) for _ in range(3))
    assert "is-done" in first.ask("Hi").last
    assert "in a minute" in first.ask("Hi again").notices[0]
    assert "is-done" in second.ask("Hi").last
    assert "Many people" in third.ask("Hi").notices[0]
    assert [request.body["options"]["num_predict"] for request in ollama.requests] == [77, 77]


def test_other_requests_have_a_rate_too(share):
    visitor = Visitor(share(visitor_requests_per_minute=2).address)
    assert [visitor.clear().status for _ in range(3)] == [200, 200, 429]


def test_the_line_shows_places_and_a_closed_tab_frees_its_own(share, ollama):
    ollama.reply([held := Gate(), "Never sent."])
    ollama.respond = lambda _: "Hello."
    link = share(line=2)
    running, leaving, staying, late = (Visitor(link.address) for _ in range(4))
    running.join("message", "submit", "first")
    with running.stream() as turn:
        read_until(turn, "is-running")
        held.wait_until_reached()
        leaving.join("message", "submit", "abandoned")
        with leaving.stream() as wait:
            read_until(wait, "number 1 in line")
            staying.join("message", "submit", "patient")
            eventually(lambda: len(link.runner.line) == 2)
            assert "line for the model is full" in late.ask("late").notices[0]
            running.tab = "second-tab"
            assert "still on its way" in running.ask("twice").notices[0]
        eventually(lambda: len(link.runner.line) == 1)
    assert ollama.requests[0].closed.wait(PATIENCE)
    assert ollama.requests[0].hung_up
    with staying.stream() as messages:
        read_until(messages, "number 2 in line")
        read_until(messages, "is-done")
    assert len(ollama.requests) == 2
    assert "patient" in ollama.requests[1].last


def test_several_turns_may_run_at_once(share, ollama):
    gates = [Gate(), Gate()]
    ollama.reply(*([gate, "Hello."] for gate in gates))
    link = share(turns_at_once=2)
    with ThreadPoolExecutor() as pool:
        turns = [pool.submit(Visitor(link.address).ask, "Hi") for _ in gates]
        for step in (Gate.wait_until_reached, Gate.release):
            for gate in gates:
                step(gate)
        assert all("is-done" in turn.result().last for turn in turns)


def test_a_turn_ends_at_its_time_limit(share, ollama):
    ollama.reply([Gate(), "Never sent."])
    outcome = Visitor(share(turn_seconds=1).address).ask("Hi")
    assert "limit of 1 s" in outcome.notices[0]
    assert "is-stopped" in outcome.last


def test_memory_is_bounded_without_losing_a_conversation(share, ollama):
    ollama.respond = lambda _: "Hello."
    link = share(conversations=2, turns_per_conversation=1)
    first, idle, second = (Visitor(link.address) for _ in range(3))
    first.ask("Hi")
    assert "Press Clear" in first.ask("Hi again").notices[0]
    idle.reload()
    assert "is-done" in second.ask("Hi").last
    assert "all the visitors" in Visitor(link.address).page.text
    assert "all the visitors" in idle.ask("Hi").notices[0]
    assert "is-done" in first.reload().last


def test_an_idle_conversation_expires(share, ollama):
    ollama.reply("Hello.")
    link = share(idle_seconds=1)
    visitor = Visitor(link.address)
    assert "is-done" in visitor.ask("Hi").last
    eventually(lambda: not link.guests.present())
    assert "is-done" not in visitor.reload().last


def test_conversations_outlive_ollama(share, ollama):
    ollama.reply("Hello.", [held := Gate(), "Never sent."], "Back again.")
    visitor = Visitor(share().address)
    visitor.ask("Hi")
    with ThreadPoolExecutor() as pool:
        cut = pool.submit(visitor.ask, "Still there?")
        held.wait_until_reached()
        ollama.stop()
        assert "not answering right now" in cut.result().last
    ollama.start()
    log = visitor.fire("retry", "click").log
    assert ["Hello." in log[0], "Back again." in log[1]] == [True, True]
