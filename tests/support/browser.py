"""A real browser on a real page. Import the fixtures that you need into a conftest."""

import os
import shutil
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from callbacks.engine.options import Options
from callbacks.ollama import Runtime
from callbacks.ollama.model import CONTEXT_TOKENS
from callbacks.tools.shelf import Shelf
from callbacks.web.owner import owner_page
from callbacks.web.server import launch
from tests.support.scripted_ollama import MODEL, PATIENCE

PATIENCE_MS = PATIENCE * 1000


class ShelfWith(Shelf):
    """A shelf that also holds tools which the test made."""

    def __init__(self, own_tools, **settings):
        self._own = own_tools
        super().__init__(**settings)

    def all(self):
        return [*super().all(), *self._own]


@contextmanager
def owner_site(
    *own_tools, model=MODEL, wait=True, context_tokens=CONTEXT_TOKENS, shelf=None, **options
):
    """The address of an owner's page, on the Ollama that `OLLAMA_HOST` names."""
    with (
        Runtime(model, context_tokens=context_tokens) as runtime,
        ShelfWith(own_tools, **shelf or {}) as tools,
    ):
        runtime.start()
        if wait:
            runtime.wait(PATIENCE)
        page = owner_page(runtime, tools, Options(**options))
        try:
            yield launch(page, None)
        finally:
            page.blocks.close(verbose=False)


@contextmanager
def launch_chromium():
    """The Chromium on PATH, else Playwright's own."""
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=path)
        except Error as error:
            reason = (
                "Chromium did not start. Install it, or run `playwright install chromium`. "
                + error.message.splitlines()[0]
            )
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        yield browser
        browser.close()


class ChatPage:
    """The chat as a person uses it, in a browser profile of its own."""

    def __init__(self, browser, address, **profile):
        profile = {"locale": "en-US", "viewport": {"width": 1280, "height": 800}} | profile
        self.context = browser.new_context(**profile)
        self.page = page = self.context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        self.fetched = []
        page.on("request", lambda request: self.fetched.append(request.url))
        self.box = page.locator("#message textarea")
        self.turns = page.locator("#log .turn")
        self.reply = self.turns.last.locator(".reply")
        self.first_pass = page.locator("#first-pass .panel-body")
        self.substituted = page.locator("#substituted .panel-body")
        self.final_answer = page.locator("#final-answer .panel-body")
        page.goto(address)
        self.wait_until_shown()

    def wait_until_shown(self):
        expect(self.page.locator(".brand")).to_be_visible()
        expect(self.page.locator("#log .log > *").first).to_be_visible()

    def reload(self):
        self.page.reload()
        self.wait_until_shown()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    @contextmanager
    def saving(self):
        """Waits until the server has taken a change that shows nothing."""
        with self.page.expect_response(lambda response: "/queue/join" in response.url):
            yield

    def open_section(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()

    def send(self, question):
        self.box.fill(question)
        self.box.press("Enter")

    def ask(self, question):
        """Send, and wait for the turn to end."""
        before = self.turns.count()
        self.send(question)
        expect(self.page.locator("#log .turn:not(.is-running)")).to_have_count(before + 1)


@pytest.fixture(scope="module")
def chromium():
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def site(ollama):
    """`site()` starts an `owner_site` on the scripted Ollama."""
    with ExitStack() as stack:
        yield lambda *tools, **settings: stack.enter_context(owner_site(*tools, **settings))


@pytest.fixture
def visit(chromium):
    """`visit(address, locale="pt-BR")` gives a `ChatPage`."""
    opened = []

    def open_page(address, **profile):
        opened.append(ChatPage(chromium, address, **profile))
        return opened[-1]

    yield open_page
    for chat in opened:
        chat.context.close()
