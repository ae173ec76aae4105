"""What the page adds to a turn: python -m tests.benchmarks.page_overhead [TURNS [EARLIER]]

The scripted Ollama takes about a second over a turn with one call. The turn is timed through `Chat`
alone, and in Chromium from the Enter key to the finished answer in the document. Both run with
EARLIER turns already in the conversation, and one more to warm up.
"""

import os
import sys
import tempfile
import time
from statistics import median

from callbacks.engine.chat import Chat
from callbacks.tools import builtin_tools
from tests.support.browser import ChatPage, launch_chromium, owner_site
from tests.support.scripted_ollama import ScriptedOllama

QUESTION = "Work out 12 * 12"
REPLIES = ("${calculate('12 * 12')}", "That comes to 144, if you multiply the one by the other.")
TOKEN_SECONDS = 0.04

TIME_A_TURN = """async (question) => {
    const box = document.querySelector("#message textarea");
    const log = document.querySelector("#log");
    box.value = question;
    box.dispatchEvent(new Event("input", {bubbles: true}));
    await new Promise((resolve) => setTimeout(resolve, 500));
    return new Promise((resolve) => {
        let ran = false;
        const observer = new MutationObserver(() => {
            if (log.querySelector(".turn.is-running")) ran = true;
            else if (ran) {
                observer.disconnect();
                resolve((performance.now() - start) / 1000);
            }
        });
        observer.observe(log, {subtree: true, childList: true, attributes: true});
        const start = performance.now();
        box.dispatchEvent(new KeyboardEvent("keypress", {key: "Enter", bubbles: true}));
    });
}"""


def time_engine(chat):
    start = time.perf_counter()
    turn = chat.ask(QUESTION)
    assert turn.status == "done" and turn.calls_run
    return time.perf_counter() - start


def measure(ollama, turns=15, earlier=0):
    with owner_site() as address, launch_chromium() as browser:
        chat, tab = Chat(ollama.model(), builtin_tools()), ChatPage(browser, address)

        def both(delay):
            ollama.delay = delay
            ollama.reply(*REPLIES, *REPLIES)
            return time_engine(chat), tab.page.evaluate(TIME_A_TURN, QUESTION)

        for _ in range(earlier + 1):
            both(TOKEN_SECONDS / 10)
        times = [both(TOKEN_SECONDS) for _ in range(turns)]
        assert "144" in tab.reply.inner_text()
    engine, page = (median(column) for column in zip(*times, strict=True))
    print(f"Median of {turns} turns: engine {engine * 1000:.0f} ms, page {page * 1000:.0f} ms")
    print(f"The page adds {(page - engine) * 1000:.0f} ms ({page / engine - 1:.1%})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, ScriptedOllama() as ollama:
        os.environ.update(CALLBACK_CHAT_HOME=home, OLLAMA_HOST=ollama.url)
        measure(ollama, *map(int, sys.argv[1:]))
