import itertools
import shutil
import time
from dataclasses import replace

import pytest

from callbacks.tools import UserError
from callbacks.tools.made import Catalogue, Formula, Lookup, ToolStore, WebAddress
from tests.support.stand_ins import Reply

TIP = Formula("Tip", "bill * percent / 100")


@pytest.fixture
def store():
    return ToolStore()


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "menu.csv"
    path.write_text("item,price\nSoup,12.50\n")
    return path


def names(store):
    return [tool.name for tool in store.tools()]


def test_a_formula_takes_its_inputs_from_its_names(store, call):
    (bmi,) = store.save(Formula("Índice de massa", "Peso / altura²", language="pt"))
    assert (bmi.name, bmi.parameters["required"]) == ("indice_de_massa", ["peso", "altura"])
    assert call(bmi, 70, 1.75, language="pt").text == "O resultado de Índice de massa é 22,86."
    with pytest.raises(UserError, match="divide by zero"):
        call(bmi, 70, 0)


def test_a_formulas_numbers_mean_the_same_to_every_asker(store, call):
    (rent,) = store.save(Formula("Aluguel", "meses x 1.250", language="pt"))
    assert call(rent, 2, language="en").value == 2500


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (Formula("f", "2 + 2"), "no inputs"),
        (Formula("f", "bill *"), "not arithmetic"),
        (Formula("f", "open(bill)"), "not arithmetic"),
        (Formula("?", "bill"), "cannot be used as a name"),
        (Formula("tip!", "bill"), "already a tool"),
        (Formula("Weather", "bill"), "already a tool"),
        (WebAddress("w", "ftp://127.0.0.1/{name}"), "not a web address"),
        (WebAddress("w", "http://127.0.0.1/{name"), "not a web address"),
        (WebAddress("w", "http://{site}/a"), "site's name"),
        (WebAddress("w", "http://127.0.0.1{rest}"), "site's name"),
    ],
)
def test_a_bad_recipe_is_refused_and_not_kept(store, recipe, message):
    store.save(TIP)
    with pytest.raises(UserError, match=message):
        store.save(recipe, taken=["weather"])
    assert store.recipes() == [TIP]


def test_a_value_stays_inside_its_place_in_the_address(store, web, call):
    web.routes["/zip/a%2Fb%3Fc%23d"] = lambda query: query
    (tool,) = store.save(WebAddress("Zip", web.url + "/zip/{code}?q={Città}"))
    assert call(tool, "a/b?c#d", "São João&x=1").text == '{"q": "São João&x=1"}'
    with pytest.raises(UserError, match="only dots"):
        call(tool, "..", "x")
    with pytest.raises(UserError, match="sample data"):
        call(tool, "a", "b", sample_data=True)
    assert len(web.requests) == 1
    assert tool.sends_out


def test_a_page_is_reduced_to_its_text(store, web, call):
    web.routes["/old"] = lambda _: Reply(status=302, headers={"Location": "/new"})
    web.routes["/new"] = lambda _: "<html><script>x()</script><p>Até às 18h</p></html>".encode()
    assert call(store.save(WebAddress("Hours", web.url + "/old"))[0]).text == "Até às 18h"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_short_reply_keeps_its_signs(store, web, call, encoding):
    web.routes["/now"] = lambda _: "25°C".encode(encoding)
    assert call(store.save(WebAddress("Now", web.url + "/now"))[0]).text == "25°C"


def test_a_redirect_cannot_change_the_host(store, web, call):
    elsewhere = web.url.replace("127.0.0.1", "localhost") + "/elsewhere"
    web.routes["/go"] = lambda _: Reply(status=302, headers={"Location": elsewhere})
    with pytest.raises(UserError, match="another site"):
        call(store.save(WebAddress("Go", web.url + "/go"))[0])
    assert [path for path, _ in web.requests] == ["/go"]


def test_size_and_time_are_capped(store, web, call, monkeypatch):
    web.routes["/flood"] = lambda _: Reply(itertools.repeat(b"x" * 65536))
    web.routes["/drip"] = lambda _: Reply(time.sleep(0.02) or b"x" for _ in itertools.count())
    (tool,) = store.save(WebAddress("Get", web.url + "/{path}"))
    with pytest.raises(UserError, match="more than 1 MB"):
        call(tool, "flood")
    monkeypatch.setattr("callbacks.tools.fetch.MAX_SECONDS", 0.2)
    with pytest.raises(UserError, match="too long"):
        call(tool, "drip")


def test_tools_outlive_a_restart_the_original_file_and_a_move(store, sheet, home, tmp_path, call):
    store.save(Lookup("Menu", sheet, questions=("What is for lunch?",)))
    store.save(Catalogue("Shop", sheet))
    sheet.unlink()
    shutil.move(home / "made-tools", tmp_path / "moved")
    menu, _, get_price = ToolStore(tmp_path / "moved").tools()
    assert call(menu, "soup").text == "Soup: price is 12.50."
    assert menu.examples[-1].question == "What is for lunch?"
    assert call(get_price, "soup").value == 12.5


def test_editing_keeps_the_order_and_deleting_removes_the_rows(store, sheet, home):
    store.save(Lookup("Menu", sheet))
    store.save(TIP)
    store.save(
        replace(store.recipes()[0], description="Food."), replacing="Menu", taken=names(store)
    )
    store.save(replace(store.recipes()[0], name="Lunch"), replacing="Menu")
    assert names(ToolStore()) == ["lunch", "tip"]
    assert len(list(home.rglob("*.csv"))) == 1
    store.delete("Lunch")
    assert names(store) == ["tip"]
    assert not list(home.rglob("*.csv"))
    assert sheet.exists()


def test_one_broken_tool_does_not_take_the_others(store, sheet):
    store.save(Lookup("Menu", sheet))
    store.save(TIP)
    store.recipes()[0].file.unlink()
    assert names(ToolStore()) == ["tip"]
    assert "menu.csv" in str(ToolStore().problems()["Menu"])


def test_a_failed_write_loses_nothing(store, home):
    store.save(TIP)
    (home / "made-tools/tools.json.draft").mkdir()
    with pytest.raises(UserError, match="could not be saved"):
        store.save(Formula("Half", "amount / 2"))
    assert store.recipes() == [TIP]


@pytest.mark.parametrize(("content", "message"), [('{"version": 2}', "newer"), ("{", "damaged")])
def test_a_store_that_cannot_be_read_is_not_overwritten(store, home, content, message):
    file = home / "made-tools/tools.json"
    file.write_text(content)
    with pytest.raises(UserError, match=message):
        store.save(TIP)
    assert file.read_text() == content
