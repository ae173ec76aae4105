import pytest

from callbacks.tools import UserError, load_tools


@pytest.mark.parametrize(
    "item", ["ThinkPad", "thinkpads", "the think pad", "o Thinkpd", "Lenovo ThinkPad laptop"]
)
def test_a_price_is_one_sentence_and_marked_as_a_sample(call, item):
    result = call("get_price", item)
    assert (result.text, result.value, result.sample) == (
        "The ThinkPad costs R$ 5,999.",
        5999,
        True,
    )
    assert call("get_price", item, language="pt").text == "O ThinkPad custa R$ 5.999."


def test_an_ambiguous_product_gives_each_match(call):
    result = call("get_price", "macbook")
    assert result.text == "The MacBook Pro costs R$ 15,999 and the MacBook Air costs R$ 9,499."
    assert result.value is None


@pytest.mark.parametrize(
    ("item", "near"),
    [("iPod", "iPad"), ("Galaxy Tab", "Galaxy"), ("Moto E", "Moto G"), ("iPhone 15", "iPhone")],
)
def test_an_unknown_product_never_gets_another_ones_price(call, item, near):
    with pytest.raises(UserError, match=f"no “{item}”.*Did you mean {near}"):
        call("get_price", item)


@pytest.mark.parametrize(
    ("item", "names"),
    [
        ("celulares", "iPhone, Galaxy e Moto G"),
        ("cell phones", "iPhone, Galaxy e Moto G"),
        ("telas", "UltraSharp e Odyssey"),
        ("laptops da HP", "Spectre e Envy"),
        ("tablet mais barato", "Kindle"),
    ],
)
def test_a_search_lists_names(call, item, names):
    assert call("search_products", item, language="pt").text == f"Temos {names}."


@pytest.mark.parametrize("item", ["", "all", "produtos", "*"])
def test_asking_for_nothing_in_particular_lists_everything(call, item):
    assert call("search_products", item).text.count(",") == 14


def test_a_sheet_named_catalogue_replaces_the_sample(tmp_path, call):
    path = tmp_path / "Catálogo.csv"
    rows = "Produto;Preço\nFogão;R$ 1.299,90\nPanela;\nTotal;R$ 1.299,90\n"
    path.write_text(rows, encoding="cp1252")
    search, price = load_tools([path])
    result = call(price, "fogao", language="pt")
    assert (result.text, result.value, result.sample) == ("Fogão custa R$ 1.299,90.", 1299.9, False)
    assert call(price, "panela").text == "The Panela has no listed price."
    assert call(search, "").text == "We have Fogão and Panela."
    assert price.reads_private


@pytest.mark.parametrize(
    ("content", "message"),
    [("product,price\nStove,1.299\n", "two ways"), ("product,size\nStove,4\n", "no price column")],
)
def test_a_catalogue_with_unclear_prices_is_refused(tmp_path, content, message):
    (tmp_path / "catalogue.csv").write_text(content)
    with pytest.raises(UserError, match=message):
        load_tools([tmp_path])
