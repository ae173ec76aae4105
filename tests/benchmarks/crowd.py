"""A shared link under load, through the page's own protocol and a proxy on loopback.

    python -m tests.benchmarks.crowd room --model NAME     30 visitors, against one warm user
    python -m tests.benchmarks.crowd hall                  300 visitors and 3,000 turns
    python -m tests.benchmarks.crowd restart               Ollama killed and restarted

With `--model` it starts a real Ollama (`--ollama`, `--port`, `OLLAMA_MODELS`), else the scripted
one. The app has a process of its own, with the usual limits except for those on rates. The exit
status is 1 if a turn was lost or crossed, or failed for no reason.
"""

import argparse
import multiprocessing
import os
import random
import re
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from html import unescape
from statistics import median

import psutil
import pytest

from tests.support.real_ollama import RealOllama
from tests.support.scripted_ollama import MODEL, ScriptedOllama
from tests.support.visitors import Visitor, stand_in_for_the_network
from tests.support.waiting import eventually

QUESTIONS = {
    "en": ["Work out {} * 120", "Turn {} km into metres", "What comes out of {} / 400?"],
    "pt": ["Faça a conta {} * 120", "Passe {} km para metros", "Qual o resultado de {} / 400?"],
}
ISSUED = set()
"""Each question has a number of its own, which shows a turn that went to the wrong visitor."""
SIZES = {"room": (30, 3), "hall": (300, 10), "restart": (30, 3)}
PATIENCE = 1800
BACK_OFF_SECONDS = (10, 30)


def serve(model, pipe):
    from callbacks.engine.chat import Chat
    from callbacks.engine.options import Options
    from callbacks.ollama import Runtime
    from callbacks.tools import builtin_tools, preload
    from callbacks.web.sharing import Limits, Sharing, Terms

    stand_in_for_the_network(pytest.MonkeyPatch(), os.environ["CALLBACK_CHAT_HOME"])
    tools, options = builtin_tools(), Options(sample_data=True)
    limits = Limits(visitor_turns_per_minute=10_000, link_turns_per_minute=10_000)
    with Runtime(model) as runtime, Sharing(runtime, lambda: tools, limits) as sharing:
        runtime.start(warm=lambda ready: Chat(ready, tools, options).warm())
        preload()
        runtime.ready_model()
        link = sharing.start(Terms(minutes=600), options)
        pipe.send(eventually(lambda: link.address))
        pipe.poll(None)


@contextmanager
def shared_app(model):
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=serve, args=[model, theirs])
    process.start()
    theirs.close()
    try:
        yield ours.recv(), psutil.Process(process.pid)
    finally:
        ours.close()
        process.join()


def new_tag(serial):
    """Far from the others, so that a model's slip of one digit is not taken for a crossing."""
    tag = str(100_000 + (serial + 1) * 104_729 % 900_000)
    ISSUED.add(tag)
    return tag


def tags_in(text):
    return [number for number in re.findall(r"\d+(?:[.,]\d+)*", text) if number in ISSUED]


def scripted_reply(request):
    number = tags_in(request.prompt)[-1]
    if str(int(number) * 120) in re.sub(r"[.,]", "", request.last):
        return f"That comes to {int(number) * 120}."
    return f"${{calculate('{number} * 120')}}"


class Crowd:
    def __init__(self, address, turns, clears=False):
        self.address, self.turns, self.clears = address, turns, clears
        self.outcomes, self.arrivals = [], []

    def visit(self, number):
        language = ("en", "pt")[number % 2]
        visitor = Visitor(self.address, language, PATIENCE)
        visitor.reload()
        self.arrivals.append(number)
        tags = [new_tag(number * self.turns + turn) for turn in range(self.turns)]
        for turn, tag in enumerate(tags):
            question = QUESTIONS[language][(number + turn) % 3].format(tag)
            while (outcome := visitor.ask(question)).notices and tag not in outcome.last:
                self.outcomes.append("told to wait")
                time.sleep(random.uniform(*BACK_OFF_SECONDS))
            self.outcomes.append(judge(outcome, question, tags))
            if self.clears:
                visitor.clear()
        kept = "".join(visitor.reload().log)
        if not self.clears and not all(tag in kept for tag in tags):
            self.outcomes.append("conversation lost")

    def run(self, numbers, at_once):
        """Turns a minute."""
        began = time.monotonic()
        with ThreadPoolExecutor(at_once) as pool:
            list(pool.map(self.visit, numbers))
        return len(numbers) * self.turns * 60 / (time.monotonic() - began)

    @property
    def ended(self):
        return len(self.outcomes) - self.outcomes.count("told to wait")


def judge(outcome, question, own_tags):
    if set(tags_in("".join(outcome.log))) - set(own_tags):
        return "crossed"
    if not outcome.succeeded or question not in unescape(outcome.last):
        return "lost"
    if "is-done" in outcome.last:
        return "answered"
    return "clear error" if re.search("not answering|não está resp", outcome.last) else "failed"


@contextmanager
def meanwhile(watch):
    over = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        watching = pool.submit(watch, over)
        try:
            yield
        finally:
            over.set()
        watching.result()


def room(crowd, visitors, *_):
    alone = Crowd(crowd.address, crowd.turns)
    alone.run([visitors], 1)
    before = alone.run(range(visitors + 1, visitors + 5), 1)
    together = crowd.run(range(visitors), visitors)
    after = alone.run(range(visitors + 5, visitors + 9), 1)
    assert set(alone.outcomes) == {"answered"}, alone.outcomes
    print(f"Turns a minute: one warm user {before:.1f} before and {after:.1f} after")
    print(f"The room {together:.1f}, or {2 * together / (before + after):.0%}")


def hall(crowd, visitors, app, _):
    memory, waits, later = {}, [], []

    def watch(over):
        bystander = Visitor(crowd.address, patience=PATIENCE)
        while not over.wait(2):
            began, have_arrived = time.monotonic(), len(crowd.arrivals) == visitors
            assert bystander.get("/").ok
            assert bystander.fire("log", "load").succeeded
            waits.append(time.monotonic() - began)
            later.extend(waits[-1:] if have_arrived else [])
            tenth = 10 * crowd.ended // (visitors * crowd.turns)
            memory[tenth] = f"{crowd.ended}: {app.memory_info().rss / 1e6:.0f}"

    with meanwhile(watch):
        print(f"Turns a minute: {crowd.run(range(visitors), visitors):.0f}")
    print(f"Loading the page and its chat: median {median(waits):.2f} s, worst {max(waits):.2f} s")
    print(f"Once everyone has arrived: worst {max(later):.2f} s")
    print("MB after so many turns:", ", ".join(memory.values()))


def restart(crowd, visitors, _, ollama):
    def watch(over):
        while crowd.ended < visitors * crowd.turns / 4 and not over.wait(0.05):
            pass
        ollama.stop()
        over.wait(3)
        ollama.start()
        print(f"Ollama was back after {crowd.ended} turns")

    with meanwhile(watch):
        crowd.run(range(visitors), visitors)
    assert "clear error" in crowd.outcomes, "No turn met the outage"
    later = Crowd(crowd.address, crowd.turns)
    later.run([visitors], 1)
    assert set(later.outcomes) == {"answered"}, later.outcomes


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("scene", choices=SIZES)
    parser.add_argument("--visitors", type=int)
    parser.add_argument("--turns", type=int, help="for each visitor")
    parser.add_argument("--clear", action="store_true", help="press Clear after each turn")
    parser.add_argument("--model")
    parser.add_argument("--ollama", default="ollama")
    parser.add_argument("--port", type=int, default=11640)
    given = parser.parse_args()
    visitors, turns = SIZES[given.scene]
    server = RealOllama(given.ollama, given.port) if given.model else ScriptedOllama()
    if not given.model:
        server.respond, server.delay = scripted_reply, 0.002 if given.scene == "hall" else 0.02
    with tempfile.TemporaryDirectory() as home, server:
        os.environ.update(CALLBACK_CHAT_HOME=home, OLLAMA_HOST=server.url)
        with shared_app(given.model or MODEL) as (address, app):
            crowd = Crowd(address, given.turns or turns, given.clear)
            {"room": room, "hall": hall, "restart": restart}[given.scene](
                crowd, given.visitors or visitors, app, server
            )
    print(dict(Counter(crowd.outcomes)))
    fine = {"answered", "told to wait", "clear error" if given.scene == "restart" else ""}
    sys.exit(not set(crowd.outcomes) <= fine)


if __name__ == "__main__":
    main()
