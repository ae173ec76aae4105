"""Poking, exports and saved chats in Chromium, on the scripted Ollama."""

import re

from playwright.sync_api import expect

from callbacks.saved.store import ChatStore
from tests.support.browser import owner_site
from tests.support.scripted_ollama import MODEL, PATIENCE, Error, Gate, Thinking

WEATHER = ("${weather('today', 'Recife')}", "It is 35 °C in Recife.")
QUESTION = "How hot is it in Recife today?"


def export(chat, choice, folder):
    chat.press("Export")
    with chat.page.expect_download() as download:
        chat.page.locator("#exporting-dialog").get_by_role("button", name=choice).click()
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


def open_file(chat, file):
    with chat.page.expect_file_chooser() as chooser:
        chat.press("Open an exported file…")
    chooser.value.set_files(file)


def test_experiments_stand_beside_the_answer_and_stay_out_of_the_history(ollama, site, visit):
    ollama.reply(*WEATHER)
    chat = visit(site(sample_data=True))
    chat.ask(QUESTION)
    dialog = chat.page.locator("#poking-dialog")
    real, other = dialog.locator(".side").first, dialog.locator(".side").last
    box = dialog.get_by_label("Result of weather")

    chat.press("What if…")
    chat.press("Answer again")
    expect(dialog.get_by_role("alert")).to_contain_text("First change the result")
    edited = box.input_value().replace("35", "5")
    ollama.reply([Error("out of memory")], "It is 5 °C in Recife.")
    box.fill(edited)
    box.press("Enter")
    expect(other).to_contain_text("out of memory")
    chat.press("Answer again")
    expect(other.locator(".answer")).to_have_text("It is 5 °C in Recife.")
    expect(other.locator(".reply .badge.edited")).to_be_visible()
    expect(real.locator(".answer")).to_have_text(WEATHER[1])
    expect(box).to_have_value(edited)
    assert edited in ollama.requests[-1].last

    ollama.reply(["I guess it is about ", Gate()], "I guess it is 99 °C there.")
    dialog.get_by_role("button", name="Without tools").click()
    expect(other).to_contain_text("I guess")
    chat.page.keyboard.press("Escape")
    assert ollama.requests[-1].closed.wait(PATIENCE)
    chat.press("Without tools")
    expect(other.locator(".answer")).to_have_text("I guess it is 99 °C there.")
    expect(real.get_by_text("With tools")).to_be_visible()
    assert "weather" not in ollama.requests[-1].prompt
    expect(dialog.locator(".progress")).to_have_count(0)
    chat.press("Close")

    ollama.reply("You are welcome.")
    chat.ask("thank you")
    expect(chat.turns).to_have_count(2)
    history = ollama.requests[-1].prompt
    assert WEATHER[1] in history and edited not in history and "99 °C" not in history


def test_what_the_model_saw_and_what_it_cost_agree_with_ollama(ollama, site, visit):
    ollama.models[MODEL] = ["completion", "thinking"]
    ollama.reply([Thinking("A tool knows <b>that</b>."), WEATHER[0]], WEATHER[1])
    phone = {"width": 360, "height": 700}
    chat = visit(site(sample_data=True, think=True), locale="pt-BR", viewport=phone)
    chat.ask(QUESTION)
    dialog = chat.page.locator("#poking-dialog")

    chat.press("O que o modelo viu")
    expect(dialog.locator(".thinking")).to_contain_text("A tool knows <b>that</b>.")
    for shown, request in zip(dialog.locator(".pass").all(), ollama.requests, strict=True):
        sent = [message["content"] for message in request.messages]
        assert shown.locator(".verbatim").all_text_contents() == sent

    dialog.get_by_role("button", name="Quanto custou").click()
    expect(dialog.locator(".timeline .bar:not(.is-idle)")).to_have_count(3)
    read = dialog.get_by_role("row", name="Total lido").locator("td").all_text_contents()
    counted = [len(request.prompt) // 4 + 1 for request in ollama.requests]
    assert [int(figure.replace(".", "")) for figure in read] == counted
    expect(dialog.locator(".reused td")).to_have_text(["–", re.compile(r"≈\s[1-9]")])
    expect(dialog.locator(".fullness")).to_contain_text("de 4.096 tokens")
    assert dialog.evaluate("(dialog) => dialog.scrollWidth <= dialog.clientWidth")


def test_exports_outlive_the_app_and_json_opens_again(ollama, site, visit, tmp_path):
    trap = "<img src='/trap.png'>"
    ollama.reply(*WEATHER, f"No idea {trap}")
    chat = visit(site(sample_data=True))
    chat.ask(f"{QUESTION} {trap}")
    chat.press("Without tools")
    expect(chat.page.locator("#poking-dialog .side:last-child .summary .time")).to_be_visible()
    chat.press("Close")
    webpage, notes, data = (export(chat, name, tmp_path) for name in (".html", ".md", ".json"))
    assert not [url for url in chat.fetched if "/file=" in url]
    assert WEATHER[1] in notes.read_text(encoding="utf-8")

    tab, fetched = chat.context.new_page(), []
    tab.on("request", lambda request: fetched.append(request.url))
    tab.emulate_media(color_scheme="dark")
    tab.goto(webpage.as_uri())
    expect(tab.locator(".raw mark").first).to_have_text(WEATHER[0])
    expect(tab.locator(".side:last-child .answer")).to_have_text(f"No idea {trap}")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(13, 17, 32)")
    assert fetched == [webpage.as_uri()]
    tab.close()

    chat.press("Clear")
    expect(chat.turns).to_have_count(0)
    chat.open_section("Saved chats")
    open_file(chat, notes)
    expect(chat.page.get_by_text("This file is not a conversation")).to_be_visible()
    open_file(chat, data)
    expect(chat.first_pass).to_be_visible()
    expect(chat.first_pass).to_have_text(WEATHER[0])
    ollama.reply("You are welcome.")
    chat.ask("thank you")
    assert WEATHER[1] in ollama.requests[-1].prompt
    assert [listing.turns for listing in ChatStore().listings()] == [2, 1]


def test_chats_survive_a_restart_and_can_be_reopened_and_deleted(ollama, visit):
    ollama.reply("Hello there.", *WEATHER)
    with owner_site(sample_data=True) as address:
        chat = visit(address)
        chat.ask("Hello, zebrafish")
        chat.press("Clear")
        expect(chat.page.get_by_text("is kept under")).to_be_visible()
        chat.ask(QUESTION)
        chat.page.goto("about:blank")
    with owner_site() as address:
        chat.page.goto(address)
        expect(chat.substituted).to_contain_text('weather(date="today", city="Recife")')
        chat.open_section("Saved chats")
        rows = chat.page.locator("#saved-list .saved")
        expect(rows.locator("b")).to_have_text([QUESTION, "Hello, zebrafish"])
        rows.last.locator(".choice").click()
        expect(chat.reply).to_be_visible()
        expect(chat.reply).to_contain_text("Hello there.")

        chat.open_section("Saved chats")
        expect(rows.last).to_contain_text("open now")
        chat.page.once("dialog", lambda question: question.accept())
        rows.last.get_by_role("button", name="Delete").click()
        expect(rows.locator("b")).to_have_text([QUESTION])
        chat.open_section("Chat")
        expect(chat.page.locator(".welcome")).to_be_visible()
        assert b"zebrafish" not in ChatStore().file.read_bytes()
        chat.page.goto("about:blank")
