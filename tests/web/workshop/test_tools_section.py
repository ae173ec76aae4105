"""Making, trying and switching tools, in Chromium."""

import json
from unittest.mock import Mock

import xlsxwriter
from playwright.sync_api import expect

from callbacks.tools.made import ToolStore
from callbacks.tools.sheets import reader
from tests.support.scripted_mcp import server


class Workshop:
    def __init__(self, chat, title="Tools"):
        chat.open_section(title)
        self.page = chat.page
        self.bench = chat.page.locator("#bench")
        self.outcome = self.bench.locator(".outcome")
        self.problem = self.bench.get_by_role("alert")

    def tool(self, name):
        return self.page.locator(f"[data-tool={name}]")

    def press(self, name, within=None):
        (within or self.bench).get_by_role("button", name=name).click()

    def fill(self, **fields):
        for label, text in fields.items():
            self.bench.get_by_role("textbox", name=label).first.fill(text)

    def drop(self, file):
        self.bench.locator("[type=file]").set_input_files(file)


def test_a_spreadsheet_becomes_a_tool_and_then_the_catalogue(
    ollama, site, visit, tmp_path, monkeypatch
):
    monkeypatch.setattr(reader, "read_grid", reading := Mock(wraps=reader.read_grid))
    prices, empty = tmp_path / "Preços.csv", tmp_path / "vazia.csv"
    rows = "Tabela\n\nProduto;Preço\nViolão <b>;R$ 1.299,90\nFlauta;R$ 89,50\n"
    prices.write_bytes(rows.encode("cp1252"))
    empty.write_text("")
    with xlsxwriter.Workbook(tmp_path / "nova.xlsx") as book:
        book.add_worksheet("Sheet").write_column("A1", ["Nota", *"abcdef"])
        sheet = book.add_worksheet("Loja")
        sheet.write_column("A1", ["Produto", "Flauta", "Gaita"])
        sheet.write_column("B1", ["Preço", 95, 40])

    chat = visit(site(), locale="pt-BR")
    shop = Workshop(chat, "Ferramentas")
    shop.press("planilha")
    shop.drop(empty)
    expect(shop.problem).to_contain_text("vazia.csv")
    with empty.open("wb") as file:
        file.truncate(60 * 2**20)
    shop.drop(empty)
    expect(shop.problem).to_contain_text("grande demais")
    shop.drop(prices)
    expect(shop.bench.locator("td").first).to_have_text("Violão <b>")
    shop.press("Salvar")
    expect(shop.tool("precos")).to_contain_text("tokens (estimativa)")
    assert [call.args[0].name for call in reading.call_args_list].count(prices.name) == 1
    shop.fill(query="violao")
    shop.press("Executar")
    expect(shop.outcome).to_contain_text("1.299,90")

    shop.bench.locator("[data-question]").first.click()
    expect(chat.box).to_be_focused()
    expect(chat.page.locator(".example").first).to_contain_text("precos")
    ollama.reply("${precos('flauta')}", "A flauta custa R$ 89,50.")
    chat.ask("Quanto custa a flauta?")
    expect(chat.substituted).to_contain_text("89,50")

    chat.open_section("Ferramentas")
    shop.press("Editar", shop.tool("precos"))
    shop.drop(tmp_path / "nova.xlsx")
    shop.bench.get_by_label("Aba").select_option("Loja")
    expect(shop.bench.locator("table")).to_contain_text("Gaita")
    shop.bench.get_by_label("Usar para").select_option("catalogue")
    expect(shop.bench.get_by_label("Para que serve")).to_have_count(0)
    shop.press("Salvar")
    shop.fill(item="gaita")
    shop.press("Executar")
    expect(shop.outcome).to_contain_text("40")
    expect(shop.tool("precos")).to_have_count(0)

    shop.press("Apagar", shop.tool("get_price"))
    expect(shop.bench).to_contain_text("Apagar Preços?")
    shop.press("Apagar")
    expect(shop.tool("get_price")).to_contain_text("embutida")
    assert ToolStore().recipes() == []


def test_a_formula_and_an_address_are_mended_tried_and_switched_off(ollama, site, visit):
    chat = visit(site())
    shop = Workshop(chat)
    shop.press("formula")
    shop.fill(Name="calculate", Formula="bill * percent / 100")
    shop.press("Save")
    expect(shop.problem).to_contain_text("already a tool")
    shop.fill(Name="Tip")
    shop.press("Save")
    shop.fill(bill="a lot", percent="15")
    shop.press("Run")
    expect(shop.outcome).to_contain_text("bill must be a number")
    shop.fill(bill="80")
    shop.page.keyboard.press("Enter")
    expect(shop.outcome).to_contain_text("The result of Tip is 12.")

    shop.press("Close")
    shop.press("web address")
    shop.fill(Name="Version", Web="version")
    shop.press("Save")
    expect(shop.problem).to_contain_text("not a web address")
    shop.fill(Web=ollama.url + "/api/{what}")
    shop.press("Save")
    expect(shop.bench.get_by_role("heading")).to_contain_text("version")
    shop.fill(what="tags")
    shop.press("Run")
    expect(shop.outcome).to_contain_text("scripted:latest")

    shop.tool("tip").get_by_text("Definition").click()
    expect(shop.tool("tip").locator("pre").last).to_contain_text('"required"')
    shop.tool("tip").get_by_role("switch").click()
    expect(shop.tool("tip").get_by_role("switch")).not_to_be_checked()
    chat.open_section("Chat")
    ollama.reply("Hello.")
    chat.ask("hello")
    assert "version(what" in ollama.requests[-1].prompt
    assert "tip(" not in ollama.requests[-1].prompt


def test_a_pasted_server_asks_until_it_is_trusted(site, visit, tmp_path):
    log = tmp_path / "calls.log"
    knock = {"name": "knock", "annotations": {"readOnlyHint": True}}
    servers = {
        "door": server(knock, says="Come in", log=str(log), env={"API_KEY": "sk-very-secret-1"}),
        "gone": {"command": "no-such-program"},
    }
    shop = Workshop(visit(site()))
    shop.press("MCP")
    shop.fill(Configuration="{")
    shop.press("Connect")
    expect(shop.problem).to_be_visible()
    shop.fill(Configuration=json.dumps({"mcpServers": servers}))
    shop.press("Connect")
    door, gone = (shop.page.locator(f"[data-server={name}]") for name in servers)
    expect(gone).to_contain_text("no-such-program was not found")
    expect(door.locator(".badge")).to_have_text("ready")
    expect(shop.tool("knock")).to_contain_text("only reads")

    shop.press("Try", shop.tool("knock"))
    shop.press("Run")
    shop.press("Deny")
    expect(shop.outcome).to_contain_text("Nothing was done")
    assert not log.exists()
    shop.press("Run")
    shop.press("Allow")
    expect(shop.outcome).to_contain_text("Come in")
    assert log.read_text().split() == ["knock"]
    assert "very-secret" not in shop.page.content()

    door.get_by_role("switch").click()
    expect(shop.tool("knock")).not_to_contain_text("asks first")
    shop.press("Run")
    expect(shop.bench.locator("form:not([aria-busy])")).to_contain_text("Come in")
    assert log.read_text().split() == ["knock", "knock"]

    shop.press("Remove", door)
    shop.press("Remove")
    expect(shop.tool("knock")).to_have_count(0)
