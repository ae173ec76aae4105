"""The owner and a visitor in Chromium, with a proxy on loopback in place of the tunnel."""

import pytest
import requests
from playwright.sync_api import expect

from callbacks.engine.options import Options
from callbacks.engine.tool import Result, Tool
from callbacks.web.owner import owner_page
from callbacks.web.server import launch
from callbacks.web.sharing import Sharing, Terms
from tests.support.browser import ShelfWith
from tests.support.scripted_ollama import Gate
from tests.support.visitors import Visitor
from tests.support.waiting import eventually

PHONE = {"viewport": {"width": 390, "height": 800}, "locale": "pt-BR"}
BELL = Tool("ring_bell", "Rings.", {"type": "object", "properties": {}}, lambda *_: Result("Ding"))


@pytest.fixture
def sharing(runtime):
    with ShelfWith([BELL]) as shelf, Sharing(runtime, shelf.enabled) as sharing:
        page = owner_page(runtime, shelf, Options(), sharing)
        sharing.owners_address = launch(page, None)
        yield sharing
        page.blocks.close(verbose=False)


def test_the_owner_shares_and_a_visitor_chats_on_a_phone(ollama, sharing, visit):
    owner = visit(sharing.owners_address)
    owner.open_section("Share")
    card = owner.page.locator("#share-card")
    expect(card).to_contain_text("Nothing is shared")
    owner.press("Open a public link")
    expect(card.locator(".time-left")).to_contain_text("2 h 00 min")
    expect(card.get_by_alt_text("QR code")).to_be_visible()
    address = card.get_by_role("link").inner_text()

    guest = visit(address, **PHONE)
    page, refused = guest.page, []
    page.on("response", lambda response: response.status >= 400 and refused.append(response.url))
    expect(card.locator(".visitors b")).to_have_text("1")
    ollama.reply("${get_price('Kindle')}", "O Kindle custa R$ 649,00.", "Não sei dizer.")
    guest.ask("Qual o preço do Kindle?")
    guest.reload()
    expect(guest.reply).to_contain_text("649")
    expect(guest.substituted).to_contain_text("649")
    guest.press("Sem ferramentas")
    expect(page.locator("#poking-dialog")).to_contain_text("Não sei dizer.")
    page.keyboard.press("Escape")
    guest.press("Exportar")
    with page.expect_download() as download:
        page.locator("#exporting-dialog").get_by_role("button", name="Markdown").click()
    assert "649" in download.value.path().read_text(encoding="utf-8")
    page.keyboard.press("Escape")
    assert not refused
    assert all(url.startswith((address, "data:", "blob:")) for url in guest.fetched)
    config = Visitor(address).get("/config").json()
    tabs = [part["props"]["id"] for part in config["components"] if part["type"] == "tabitem"]
    assert tabs == ["chat", "tools", "settings"]

    guest.send("a" * 70_000)
    expect(page.get_by_text("longa demais")).to_be_visible()

    tick = owner.page.get_by_role("checkbox", name="ring_bell")
    tick.click()
    expect(tick).to_be_checked()
    guest.open_section("Ferramentas")
    expect(page.locator("#tools")).to_contain_text("ring_bell")
    page.get_by_role("switch", name="ring_bell").click()
    expect(page.get_by_role("switch", name="ring_bell")).not_to_be_checked()
    guest.open_section("Conversa")
    ollama.respond = lambda _: "De nada."
    guest.ask("Obrigado")
    assert "ring_bell" not in ollama.requests[-1].prompt

    owner.page.locator("#share-password input").fill("open sesame")
    owner.page.locator("#share-password input").press("Enter")
    expect(card).to_contain_text("need the password")
    page.reload()
    page.get_by_label("Senha").fill("open sesame")
    guest.press("Entrar")
    expect(guest.turns.first).to_contain_text("649")

    owner.press("End the link")
    expect(card).to_contain_text("has been ended")
    with pytest.raises(requests.ConnectionError):
        Visitor(address)


def test_after_a_failed_tunnel_the_owner_uses_the_wifi_and_goes_before_the_crowd(
    ollama, sharing, visit, monkeypatch
):
    monkeypatch.setenv("TUNNEL_MOOD", "refused")
    owner = visit(sharing.owners_address)
    owner.open_section("Share")
    owner.press("Open a public link")
    expect(owner.page.locator("#share-card")).to_contain_text("connection refused")
    owner.press("Share on this Wi-Fi")
    expect(owner.page.locator("#share-card")).to_contain_text("anyone on this network")

    link, first, owners = sharing.link, Gate(), Gate()
    assert sharing.start(Terms(), Options()) is link
    ollama.reply([first, "One."], [owners, "Two."], "Three.")
    running, waiting = Visitor(link.address), visit(link.address)
    running.join("message", "submit", "Hi")
    first.wait_until_reached()
    waiting.send("Hello")
    expect(waiting.reply).to_contain_text("You are number 1 in line")
    owner.page.get_by_role("tab", name="Chat", exact=True).click()
    owner.send("Good morning")
    owners.wait_until_reached()
    first.release()
    eventually(lambda: "is-done" in running.reload().last)
    assert len(link.runner.line) == 1
    owners.release()
    expect(waiting.reply).to_contain_text("Three.")
