"""Callback Chat beside the baselines, on one model and the same cases.

python -m tests.benchmarks.compare MODEL [CASES] [--every N]
"""

import argparse
from pathlib import Path

from callbacks import Options, builtin_tools, open_chat
from callbacks.evaluation.report import median_seconds, share_right
from callbacks.evaluation.running import run_case
from callbacks.evaluation.suite import DEFAULT_SUITE, read_cases
from tests.benchmarks.baselines import BASELINES


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("cases", nargs="?", type=Path, default=DEFAULT_SUITE)
    parser.add_argument("--every", type=int, default=1, help="take every Nth case")
    parser.add_argument("--max-tokens", type=int, default=Options().max_tokens)
    arguments = parser.parse_args()
    cases = read_cases(arguments.cases)[:: arguments.every]
    options = Options(sample_data=True, max_tokens=arguments.max_tokens)
    warm_up = cases[0].model_copy(update={"turns": ["Good day"]})
    with open_chat(builtin_tools(), options, model=arguments.model) as chat:
        print("| Flow | Right | Median time |\n|---|---|---|")
        for name, run in {"Callback Chat": run_case, **BASELINES}.items():
            run(warm_up, chat.model, chat.tools, options)
            scored = [(case, run(case, chat.model, chat.tools, options)) for case in cases]
            print(
                f"| {name} | {share_right(scored)} | {median_seconds(scored):.2f} s |", flush=True
            )


if __name__ == "__main__":
    main()
