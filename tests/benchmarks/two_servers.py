"""Two real Ollama servers behind the documented nginx, one killed in the middle of a reply.

python -m tests.benchmarks.two_servers MODEL [OLLAMA_PROGRAM [FIRST_PORT]]
"""

import os
import sys
import tempfile
from pathlib import Path

from callbacks.engine.model import Message, Request
from callbacks.engine.text import UserError
from callbacks.ollama import OllamaModel
from tests.support.nginx import nginx
from tests.support.real_ollama import RealOllama


def begin(model, tokens):
    """A reply, read as far as its first word."""
    chunks = model.stream(Request([Message("user", "Tell a long story.")], max_tokens=tokens))
    next(chunk for chunk in chunks if chunk.text)
    return chunks


def finish(chunks):
    try:
        return f"answered, {list(chunks)[-1].usage.output_tokens} tokens"
    except UserError as error:
        return f"failed: {error}"


def main(name, program="ollama", port="11640"):
    with (
        tempfile.TemporaryDirectory() as folder,
        RealOllama(program, int(port)) as first,
        RealOllama(program, int(port) + 1) as second,
        nginx(Path(folder), first.port, second.port) as environment,
    ):
        for server in (first, second):
            OllamaModel(name, server.url, threads=1).load()
        os.environ.update(environment)
        model = OllamaModel(name, threads=1)
        replies = [begin(model, 80) for _ in range(2)]
        first.stop()
        during = [finish(reply) for reply in replies]
        after = [finish(begin(model, 5)) for _ in range(4)]
    print("Under way at the kill:", *during, "Afterwards:", *after, sep="\n")
    assert sorted(outcome.startswith("failed") for outcome in during) == [False, True]
    assert all(outcome.startswith("answered") for outcome in after)


if __name__ == "__main__":
    main(*sys.argv[1:])
