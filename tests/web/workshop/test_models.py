"""Choosing a model and its settings, and keeping its prompt warm."""

from playwright.sync_api import expect

from callbacks.engine.options import Options
from callbacks.ollama import Runtime
from callbacks.preferences import Preferences
from callbacks.tools.made import Formula
from callbacks.tools.shelf import Shelf
from callbacks.web.workshop.warming import Warmer
from tests.support.scripted_ollama import MODEL, Gate
from tests.support.waiting import eventually


def test_a_model_is_fetched_and_its_settings_are_remembered(ollama, site, visit):
    Preferences(temperature=0.3).save()
    halfway = Gate()
    ollama.pull_steps = [halfway]
    chat = visit(site())
    chat.open_section("Settings")
    page, status = chat.page, chat.page.locator("#status")
    think, temperature = page.locator("#think input"), page.locator("#temperature [type=number]")
    expect(temperature).to_have_value("0.3")
    expect(think).to_be_disabled()

    page.get_by_label("Get another model").fill("no-such-model")
    chat.press("Get")
    expect(status).to_contain_text("no model named no-such-model")
    expect(page.locator("#models select")).to_have_value("scripted")
    assert Preferences.load().model is None

    page.get_by_label("Get another model").fill("qwen3:0.6b")
    chat.press("Get")
    expect(status.locator("progress")).to_be_visible()
    halfway.release()
    expect(page.locator("#models select")).to_have_value("qwen3:0.6b")
    think.check()
    temperature.fill("0.7")
    wanted = Preferences(model="qwen3:0.6b", temperature=0.7, think=True)
    eventually(lambda: Preferences.load() == wanted)

    chat.open_section("Chat")
    ollama.reply("Hello.")
    chat.ask("hello")
    sent = ollama.requests[0].body
    assert (sent["model"], sent["think"], sent["options"]["temperature"]) == (
        "qwen3:0.6b",
        True,
        0.7,
    )

    chat.open_section("Settings")
    page.locator("#models select").select_option("scripted")
    expect(status).to_contain_text("Ready: scripted")
    expect(think).to_be_disabled()


def test_a_new_tool_is_read_before_any_question(ollama):
    with Runtime(MODEL) as runtime, Shelf() as shelf:
        Warmer(runtime, shelf.enabled, Options()).start()
        assert runtime.wait().stage == "ready"
        shelf.store.save(Formula("Tip", "bill / 10"))
        eventually(lambda: "tip(bill" in ollama.warm_ups[-1].prompt)


def test_a_finished_turn_is_read_before_the_next_question(ollama, site, visit):
    chat = visit(site(sample_data=True))
    ollama.reply("${get_price('XPS')}", "It costs R$ 11,299.", "${calculate('61*17')}", "1037.")
    chat.ask("How much is the XPS?")
    read = eventually(lambda: next((r for r in ollama.warm_ups if "11,299" in r.prompt), None))
    chat.ask("Multiply 61 by 17")
    assert ollama.requests[2].messages[: len(read.messages) - 1] == read.messages[:-1]
