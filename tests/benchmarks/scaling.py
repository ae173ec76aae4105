"""How a turn changes at start-up, after a pause, in a long conversation and among 60 tools.

python -m tests.benchmarks.scaling MODEL [--idle MINUTES] [--cases FILE]
"""

import argparse
import time
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import median

from callbacks import Options, builtin_tools, open_chat
from callbacks.engine.tool import Result, Tool
from callbacks.evaluation.report import share_right
from callbacks.evaluation.running import run_case
from callbacks.evaluation.suite import read_cases
from callbacks.tools import preload

QUESTIONS = [
    "Tell me what the Odyssey costs",
    "Me diz quanto está o Envy",
    "Is it warm in Porto?",
    "Passa 9 pés para metros",
    "Tell me what the Inspiron costs",
    "Me diz quanto está o Spectre",
]
THINGS = "invoice ticket contact meeting branch playlist recipe parcel photo reminder report"


def other_tools(count):
    pairs = product(THINGS.split(), ("get", "create", "delete", "search", "update"))
    parameters = {"properties": {"name": {"type": "string", "description": "Its name or id."}}}
    return [
        Tool(f"{verb}_{thing}", f"{verb.title()} a {thing}.", parameters, lambda *_: Result("ok"))
        for thing, verb in list(pairs)[:count]
    ]


class Stopwatch:
    """A model that notes when it last gave out a closing brace."""

    def __init__(self, model):
        self.model, self.closed = model, None
        self.context_tokens, self.capabilities = model.context_tokens, model.capabilities

    def stream(self, request):
        for chunk in self.model.stream(request):
            if "}" in chunk.text:
                self.closed = time.perf_counter()
            yield chunk


def main(model, idle, cases):
    delays = []

    def timed(tool):
        def run(arguments, context):
            delays.append(time.perf_counter() - chat.model.closed)
            return tool.run(arguments, context)

        return replace(tool, run=run)

    def alone(question):
        chat.turns = []
        return chat.ask(question)

    def report(label, turns):
        print(f"{label}: {median(turn.seconds for turn in turns):.2f} s", flush=True)

    preload()
    tools = [timed(tool) for tool in builtin_tools()]
    with open_chat(tools, Options(sample_data=True), model=model) as chat:
        chat.model = Stopwatch(chat.model)
        report("First question after start-up", [alone(QUESTIONS[0])])
        turns = [alone(question) for question in [*QUESTIONS[1:], QUESTIONS[0]]]
        report("The same question later", turns[-1:])
        report("Median, languages alternating", turns)
        if idle:
            alone(QUESTIONS[-1])
            time.sleep(60 * idle)
            report(f"The first question after {idle:g} idle minutes", [alone(QUESTIONS[0])])

        chat.turns = []
        report("Median of turns 2 to 7", [chat.ask(q) for q in ["Good day", *QUESTIONS]][1:])

        # Earlier turns are copies, and one real turn puts them in the model's cache.
        chat.turns = (turns * 17)[:98]
        chat.ask("Good day")
        report("Median of turns 100 to 105", [chat.ask(question) for question in QUESTIONS])

        chat.tools = tools + other_tools(60 - len(tools))
        chat.warm()
        report("Median with 60 tools", [alone(question) for question in QUESTIONS])
        print(f"Brace to function: median {median(delays):.4f} s, worst {max(delays):.4f} s")
        if cases:
            suite = read_cases(cases)
            scored = [(c, run_case(c, chat.model, chat.tools, chat.options)) for c in suite]
            print(f"Right with 60 tools: {share_right(scored)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--idle", type=float, default=0)
    parser.add_argument("--cases", type=Path)
    main(**vars(parser.parse_args()))
