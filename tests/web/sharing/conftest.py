from contextlib import ExitStack

import pytest

from callbacks.engine.options import Options
from callbacks.ollama import Runtime
from callbacks.tools import builtin_tools, merge_tools
from callbacks.web.sharing import Limits, Sharing, Terms
from tests.support.scripted_ollama import MODEL
from tests.support.visitors import stand_in_for_the_network
from tests.support.waiting import PATIENCE, eventually


@pytest.fixture(autouse=True)
def network(monkeypatch, tmp_path):
    stand_in_for_the_network(monkeypatch, tmp_path)


@pytest.fixture
def runtime(ollama):
    with Runtime(MODEL) as runtime:
        runtime.start()
        runtime.wait(PATIENCE)
        yield runtime


@pytest.fixture
def share(runtime):
    """`share(*own_tools, **limits)` opens a link, and returns it open or ended."""

    def start(*own_tools, ticked=(), terms=None, options=None, **limits):
        tools = merge_tools(builtin_tools(), own_tools)
        sharing = stack.enter_context(Sharing(runtime, lambda: tools, Limits(**limits)))
        sharing.offer.tick(ticked)
        link = sharing.start(terms or Terms(), options or Options())
        eventually(lambda: link.stage != "opening")
        return link

    with ExitStack() as stack:
        yield start
