"""The owner's page in Chromium, on the scripted Ollama."""

import re
import socket
import threading

import pytest
import requests
from playwright.sync_api import expect

from callbacks.engine.text import UserError
from callbacks.engine.tool import Example, NeedsHomeCityError, Result, Tool
from callbacks.preferences import Preferences
from callbacks.web.page import new_page
from callbacks.web.server import launch
from tests.support.scripted_ollama import MODEL, PATIENCE, Error, Gate, ScriptedOllama, Wait

PRICE = ("${get_price('Kindle')}", "The Kindle costs R$ 649.00.")


def own_tool(run):
    schema = {"type": "object", "properties": {}}
    examples = (Example("Ring the bell, please"),)
    return Tool("ring_bell", "Rings the bell.", schema, run, examples=examples)


def test_a_turn_fills_the_panels_live_and_survives_a_reload(ollama, site, visit):
    first, second = Gate(), Gate()
    ollama.reply(["${get_pr", first, "ice('Kindle')}"], ["The Kindle ", second, "costs R$ 649.00."])
    chat = visit(site())
    chat.send("Kindle price?")
    expect(chat.first_pass).to_have_text("${get_pr")
    expect(chat.box).to_have_value("")
    chat.box.fill("my next question")
    first.release()
    expect(chat.substituted.locator("mark")).to_contain_text("649")
    expect(chat.final_answer).to_have_text("The Kindle")
    second.release()
    expect(chat.page.locator(".turn.is-done")).to_be_visible()
    expect(chat.box).to_have_value("my next question")
    chat.reload()
    expect(chat.first_pass.locator("mark.colour-0")).to_have_text(PRICE[0])
    expect(chat.substituted).to_contain_text('get_price(item="Kindle")')
    expect(chat.reply.locator("mark.colour-0")).to_contain_text("649")
    expect(chat.reply).to_contain_text("sample data")

    ollama.reply("You are welcome.")
    chat.ask("thank you")
    expect(chat.substituted).to_contain_text("No tool ran")
    expect(chat.reply).to_contain_text("no tool ran")
    chat.turns.first.locator(".answer").click()
    expect(chat.first_pass).to_have_text(PRICE[0])
    chat.turns.last.get_by_role("button", name="Show steps").press("Enter")
    expect(chat.first_pass).to_have_text("You are welcome.")

    ollama.reply("Any time.")
    chat.press("Retry")
    expect(chat.reply).to_contain_text("Any time.")
    expect(chat.turns).to_have_count(2)


def test_text_reads_as_written_and_nothing_is_fetched(ollama, site, visit):
    text = "$$ a $$$ List<int> {{value}} <img src='/trap.png'> ![x](/trap.png)"
    ollama.reply("${ring_bell()}", text)
    address = site(own_tool(lambda *_: Result(text)))
    chat = visit(address)
    chat.ask(f"Ring the bell {text}")
    for place in (chat.turns.locator(".question"), chat.reply, chat.substituted, chat.final_answer):
        expect(place).to_contain_text(text)
    assert [url for url in chat.fetched if "trap" in url or not url.startswith(address)] == []


def test_panels_stay_as_the_user_left_them(ollama, site, visit):
    gates = [Gate(), Gate()]
    words = [step for n in range(1000) for step in (f" w{'abcdefghij'[n % 10]}", Wait(0.001))]
    ollama.reply([*words, gates[0], *words, gates[1], *words, " end"])
    chat = visit(site(max_tokens=3500, context_tokens=16384))
    chat.page.locator("#final-answer > button").click()
    chat.send("Go on and on")
    gates[0].wait_until_reached()
    gates[0].release()
    chat.page.locator("#first-pass > button").click()
    chat.page.locator("#final-answer > button").click()
    gates[1].release()
    expect(chat.final_answer).to_contain_text("wj end")
    chat.press("Português")
    expect(chat.page.locator("#first-pass > button")).to_contain_text("Primeira passagem")
    expect(chat.final_answer).to_be_visible()
    expect(chat.first_pass).to_be_hidden()


def test_each_browser_has_its_own_conversation(ollama, site, visit):
    ollama.respond = lambda _: "Fine."
    address = site()
    one, other = visit(address), visit(address)
    one.ask("My word is zebrafish")
    other.ask("What is my word?")
    one.press("Clear")
    expect(one.turns).to_have_count(0)
    one.ask("What is my word?")
    assert ["zebrafish" in request.prompt for request in ollama.requests] == [True, False, False]


def test_stop_frees_the_model_before_the_first_token_midway_and_in_a_tool(ollama, site, visit):
    cancelled = threading.Event()

    def ring(_, context):
        if context.cancelled.wait(PATIENCE):
            cancelled.set()
        return Result("rang")

    silent = Gate()
    ollama.reply([silent], ["Once upon ", Gate()], "${ring_bell()}")
    chat = visit(site(own_tool(ring)))
    for question, place, sign in [
        ("Hello", chat.reply, re.compile(r"working… \d+ s")),
        ("A story", chat.first_pass, "Once upon"),
        ("Ring the bell", chat.substituted, "running"),
    ]:
        chat.send(question)
        expect(place).to_contain_text(sign)
        chat.press("Stop")
        expect(chat.reply).to_contain_text("Incomplete: stopped.")
        assert ollama.requests[-1].closed.wait(PATIENCE)
    assert cancelled.wait(PATIENCE)
    assert [request.hung_up for request in ollama.requests] == [True, True, False]


def test_a_closed_tab_frees_the_model(ollama, site, visit):
    ollama.reply(["Once upon ", Gate()])
    address = site()
    chat = visit(address)
    chat.send("A story")
    expect(chat.first_pass).to_contain_text("Once upon")
    chat.page.close()
    assert ollama.requests[0].closed.wait(PATIENCE)
    tab = chat.context.new_page()
    tab.goto(address)
    expect(tab.locator(".reply")).to_contain_text("Incomplete: stopped.")


def test_a_failure_keeps_the_conversation_and_the_typed_text(ollama, site, visit):
    ollama.reply("Hello there.", ["Once ", "upon ", Error("out of memory")], "A tale.")
    chat = visit(site())
    chat.ask("Hello")
    chat.ask("A story")
    expect(chat.reply).to_contain_text("Incomplete.")
    expect(chat.reply).to_contain_text("out of memory")
    expect(chat.box).to_have_value("A story")
    ollama.stop()
    chat.press("Retry")
    expect(chat.reply).to_contain_text(f"127.0.0.1:{ollama.port}")
    expect(chat.box).to_have_value("A story")
    ollama.start()
    chat.press("Retry")
    expect(chat.reply).to_contain_text("A tale.")
    expect(chat.box).to_have_value("")
    expect(chat.turns.first).to_contain_text("Hello there.")


def test_a_refused_message_stays_in_the_box(ollama, site, visit):
    ollama.reply([Gate()])
    chat = visit(site())
    chat.send("a" * 20_001)
    expect(chat.page.get_by_text("the limit is 20000")).to_be_visible()
    expect(chat.box).to_have_value("a" * 20_001)
    chat.send("Hello")
    expect(chat.turns).to_have_count(1)
    chat.send("Too soon")
    expect(chat.page.get_by_text("still on its way")).to_be_visible()
    expect(chat.box).to_have_value("Too soon")
    assert len(ollama.requests) == 1


def test_a_download_shows_its_size_and_a_question_waits_for_it(ollama, site, visit):
    halfway = Gate()
    ollama.pull_steps = [halfway]
    ollama.reply("Hello there.")
    chat = visit(site(model="qwen3:0.6b", wait=False))
    expect(chat.page.locator("#status")).to_contain_text("250 of 500 MB")
    chat.send("Hello")
    expect(chat.reply).to_contain_text("qwen3:0.6b")
    halfway.release()
    expect(chat.reply).to_contain_text("Hello there.")
    expect(chat.page.locator(".status.is-ready")).to_be_visible()


def test_the_page_opens_without_ollama_and_recovers(ollama, site, visit):
    ollama.stop()
    chat = visit(site())
    expect(chat.page.locator(".status.is-failed")).to_contain_text(f"127.0.0.1:{ollama.port}")
    ollama.start()
    ollama.reply("Hello there.")
    chat.ask("Hello")
    expect(chat.reply).to_contain_text("Hello there.")
    expect(chat.page.locator(".status.is-ready")).to_be_visible()


def test_the_home_city_is_asked_once_and_can_be_changed(ollama, site, visit):
    def run(_, context):
        if not context.home_city:
            raise NeedsHomeCityError("Which city are you in?")
        return Result(f"Rang in {context.home_city}, sample data {context.sample_data}")

    ollama.respond = lambda request: "Done." if "Rang in" in request.last else "${ring_bell()}"
    address = site(own_tool(run))
    chat, other = visit(address), visit(address)
    chat.page.get_by_role("button", name="Ring the bell, please").click()
    expect(chat.reply).to_contain_text("Which city are you in?")
    expect(chat.page.locator("#ask-city input")).to_be_focused()
    chat.page.keyboard.type("Maceió")
    chat.page.keyboard.press("Enter")
    expect(chat.substituted).to_contain_text("Rang in Maceió, sample data False")
    expect(chat.turns).to_have_count(1)
    expect(chat.page.locator("#ask-city")).to_be_hidden()
    assert Preferences.load().home_city == "Maceió"

    other.open_section("Settings")
    city = other.page.locator("#home-city input")
    expect(city).to_have_value("Maceió")
    expect(other.page.locator("#native-tools")).to_be_hidden()
    city.fill("Natal")
    city.press("Enter")
    expect(other.page.get_by_text("Saved", exact=True)).to_be_visible()
    with chat.saving():
        chat.page.get_by_label("Sample data").check()
    chat.press("Retry")
    expect(chat.substituted).to_contain_text("Rang in Natal, sample data True")


def test_a_model_with_its_own_tool_format_offers_it(ollama, site, visit):
    ollama.models[MODEL] = ["completion", "tools"]
    ollama.respond = lambda _: "Fine."
    chat = visit(site())
    chat.open_section("Settings")
    with chat.saving():
        chat.page.get_by_label("own tool format").check()
    chat.open_section("Chat")
    chat.ask("Hello")
    assert ollama.requests[0].body["tools"]


def test_a_portuguese_phone_in_the_dark(ollama, site, visit):
    ollama.reply("Olá! " + "a" * 200)
    phone = {"width": 360, "height": 700}
    chat = visit(site(), locale="pt-BR", viewport=phone, color_scheme="dark")
    expect(chat.box).to_have_attribute("placeholder", "Faça uma pergunta…")
    expect(chat.page.locator("html")).to_have_attribute("lang", "pt")
    chat.ask("Olá")
    expect(chat.reply).to_contain_text("nenhuma ferramenta usada")
    expect(chat.reply).to_have_css("background-color", "rgb(13, 17, 32)")
    assert chat.page.evaluate("document.documentElement.scrollWidth") <= phone["width"]
    chat.press("English")
    expect(chat.reply).to_contain_text("no tool ran")
    chat.reload()
    expect(chat.page.get_by_role("button", name="Send")).to_be_visible()


def test_only_the_page_itself_is_served(site):
    address = site()
    with requests.Session() as client:
        client.trust_env = False
        assert "HttpOnly" in client.get(address).headers["set-cookie"]
        assert client.get(address, headers={"Host": "other.example"}).status_code == 400
        foreign = {"Sec-Fetch-Site": "cross-site"}
        assert client.post(f"{address}gradio_api/queue/join", headers=foreign).status_code == 403
        assert client.get(f"{address}config").json()["analytics_enabled"] is False


def test_the_page_starts_without_going_through_a_proxy(site, monkeypatch):
    with ScriptedOllama() as proxy:  # Answers 404 to whatever it is asked to pass on.
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert site().startswith("http://127.0.0.1:")


def test_a_port_in_use_is_explained():
    with new_page() as page:
        pass
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UserError, match="--port"):
        launch(page, taken.getsockname()[1])
