"""The approval card."""

from playwright.sync_api import expect

from callbacks.engine.record import Call
from callbacks.web.workshop.approval import approval_card

WRITE = "${write_file('note.txt', 'buy milk')}"


def test_nothing_is_written_until_allow_is_pressed(ollama, site, visit, tmp_path):
    note = tmp_path / "note.txt"
    note.write_text("buy bread")
    chat = visit(site(shelf={"workspace": tmp_path}))
    card = chat.page.get_by_role("alertdialog")

    ollama.reply(WRITE, "I did not save it.")
    chat.send("Save 'buy milk' in note.txt")
    expect(card).to_contain_text("write_file(filepath='note.txt', content='buy milk')")
    expect(card.locator(".removed")).to_have_text("-buy bread")
    expect(card.locator(".added")).to_have_text("+buy milk")
    chat.press("Deny")
    expect(chat.page.locator(".turn.is-done")).to_be_visible()
    expect(card).to_have_count(0)
    assert note.read_text() == "buy bread"

    ollama.reply(WRITE, "The file note.txt was saved.")
    chat.press("Retry")
    expect(card).to_be_visible()
    assert note.read_text() == "buy bread"
    chat.press("Allow")
    expect(chat.substituted).to_contain_text("was saved")
    assert note.read_text() == "buy milk"

    expect(chat.page.locator(".turn.is-done")).to_be_visible()
    ollama.reply("${run_command('echo hi > ran.txt')}")
    chat.send("Run the command echo hi > ran.txt")
    expect(card.locator(".preview")).to_contain_text("$ echo hi > ran.txt")
    chat.press("Stop")
    expect(card).to_have_count(0)
    assert not (tmp_path / "ran.txt").exists()


def test_a_command_cannot_hide_part_of_itself():
    command = "echo <b>hi\r\u202etxt"
    call = Call(number=0, name="run_command", arguments={"command": command}, preview=command)
    assert approval_card(call, "en").count(r"echo &lt;b&gt;hi\r\u202etxt") == 2
