"""Times and sizes of a long saved chat: python -m tests.benchmarks.saved_chats [TURNS]"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from callbacks.engine.chat import Chat
from callbacks.saved.document import from_json, to_json
from callbacks.saved.store import ChatStore, SavedChat
from callbacks.tools import builtin_tools
from callbacks.web.export.markdown import to_markdown
from callbacks.web.export.webpage import to_html
from tests.support.scripted_ollama import ScriptedOllama


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return result, (time.perf_counter() - start) * 1000


def measure(ollama, store, turns=100):
    chat = Chat(ollama.model(), builtin_tools())
    saved, saves = SavedChat(chat.turns), []
    for number in range(turns):
        ollama.reply(f"${{calculate('{number} * 12')}}", f"That comes to {number * 12}.")
        assert chat.ask(f"Work out {number} * 12").calls_run
        saves.append(timed(store.save, saved, "browser")[1])
    print(f"Saving a turn: {median(saves[:10]):.0f} ms at first, {median(saves[-10:]):.0f} ms last")
    size = store.file.stat().st_size / 1000
    print(f"Opening {turns} turns: {timed(store.open, saved.id)[1]:.0f} ms, {size:.0f} kB")
    for name, export in {
        "HTML": lambda: to_html(chat.turns, 4096, "en"),
        "Markdown": lambda: to_markdown(chat.turns, "en"),
        "JSON": lambda: to_json(chat.turns),
    }.items():
        text, took = timed(export)
        print(f"{name}: {took:.0f} ms, {len(text.encode()) / 1000:.0f} kB")
    print(f"Opening the JSON: {timed(from_json, text.encode())[1]:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, ScriptedOllama() as ollama:
        measure(ollama, ChatStore(Path(folder, "chats.sqlite")), *map(int, sys.argv[1:]))
