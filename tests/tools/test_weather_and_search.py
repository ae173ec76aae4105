from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from callbacks.engine.tool import NeedsHomeCityError, OfflineError
from callbacks.tools import UserError
from callbacks.tools.builtin.days import parse_day
from tests.support.stand_ins import Reply


def test_todays_weather_names_the_place_and_day(call, web):
    web.now, web.weather_code = 28.4, 63
    result = call("weather", "hoje", "Recife", language="pt")
    assert result.text == "Faz 28 °C em Recife hoje (mínima 24, máxima 35), com chuva."
    assert (result.value, result.sample) == (28, False)
    assert "Pernambuco" in result.credit
    assert "Open-Meteo" in result.credit


@pytest.mark.parametrize(
    "arguments",
    [
        ("tomorrow", "Recife"),
        ("Recife", "amanhã"),
        ("Recife amanhã",),
        ("", "amanhã de manhã em Recife"),
        ("tomorrow", "Recife, PE"),
        ("tomorrow", "here"),
    ],
)
def test_day_and_city_may_come_in_any_slot(call, arguments):
    home = "Recife" if "here" in arguments else "London"
    text = call("weather", *arguments, home_city=home).text
    assert text == "It will be 24 to 35 °C in Recife tomorrow, with clear skies."


def test_today_is_the_citys_own(call, web):
    before = datetime.now(ZoneInfo("Pacific/Auckland")).date()
    call("weather", "today", "Auckland")
    after = datetime.now(ZoneInfo("Pacific/Auckland")).date()
    assert web.requests[-1][1]["start_date"] in (str(before), str(after))


def test_an_old_day_comes_from_the_archive(call, web):
    assert call("weather", "2025-05-17", "Recife").text.startswith(
        "It was 24 to 35 °C in Recife on May 17, 2025"
    )
    assert web.requests[-1][0] == "/v1/archive"


@pytest.mark.parametrize("city", ["Paris, Texas", "Paris, TX", "Paris, EUA"])
def test_a_region_chooses_among_namesakes(call, city):
    assert "Texas" in call("weather", "today", city).credit


def test_a_country_stands_for_its_capital(call):
    assert "in Lisbon today" in call("weather", "today", "Portugal").text


def test_with_no_city_the_user_is_asked(call):
    with pytest.raises(NeedsHomeCityError):
        call("weather", "today")


def test_a_city_that_nobody_named_is_dropped_from_the_date_slot(call):
    assert "Recife" in call("weather", "Paris", home_city="Recife", was_named=lambda _: False).text


@pytest.mark.parametrize(
    ("day", "city", "message"),
    [
        ("today", "Narnia", "no city called “Narnia”"),
        ("someday", "Recife", "which day"),
        ("next month", "", "which day"),
        ("2025-02-30", "Recife", "which day"),
        (str(date.today() + timedelta(40)), "Recife", "15 days ahead"),
    ],
)
def test_what_cannot_be_known_is_explained(call, day, city, message):
    with pytest.raises(UserError, match=message):
        call("weather", day, city)


def test_a_gap_in_the_data_is_not_filled(call, web):
    web.high = None
    with pytest.raises(UserError, match="has no temperature"):
        call("weather", "yesterday", "Recife")


@pytest.mark.parametrize(
    ("text", "language", "day"),
    [
        ("depois de amanhã", "pt", "05-16"),
        ("daqui a 3 dias", "pt", "05-17"),
        ("in two days", "en", "05-16"),
        ("há 2 dias", "pt", "05-12"),
        ("próxima sexta-feira", "pt", "05-16"),
        ("Wednesday", "en", "05-14"),
        ("next Wednesday", "en", "05-21"),
        ("segunda passada", "pt", "05-12"),
        ("this weekend", "en", "05-17"),
        ("fim de semana", "pt", "05-17"),
        ("last night", "en", "05-13"),
        ("tomorrow at 3pm", "en", "05-15"),
        ("hoje às 18h", "pt", "05-14"),
        ("05/06/2025", "pt", "06-05"),
        ("05/06/2025", "en", "05-06"),
        ("May 20th", "en", "05-20"),
        ("3 de março de 2025", "pt", "03-03"),
    ],
)
def test_days_as_people_name_them(text, language, day):
    wednesday = date(2025, 5, 14)
    assert str(parse_day(text, wednesday, language)) == f"2025-{day}"


def test_a_day_without_a_year_is_the_nearest():
    assert parse_day("2 de janeiro", date(2025, 12, 30), "pt") == date(2026, 1, 2)


def test_sample_data_needs_no_city_and_no_network(call, web):
    result = call("weather", sample_data=True)
    assert (result.text, result.value, result.sample) == ("It is 35 °C today.", 35, True)
    assert (
        call("weather", "natal", "amanhã", sample_data=True, language="pt").text
        == "Faz 35 °C em Natal amanhã."
    )
    assert "35 °C" in call("weather", "2999-01-01", sample_data=True).text
    with pytest.raises(UserError, match="sample data"):
        call("search_web", "Mercury", sample_data=True)
    assert web.requests == []


@pytest.mark.parametrize("name", ["weather", "search_web"])
def test_no_network_points_to_sample_data(call, web, name):
    web.stop()
    with pytest.raises(OfflineError, match="--sample-data"):
        call(name, "Recife")


def test_a_sign_in_page_counts_as_no_network(call, web):
    web.routes["/v1/search"] = lambda _: b"<html>Sign in to the Wi-Fi</html>"
    with pytest.raises(OfflineError, match="sign-in"):
        call("weather", "Recife")


def test_a_refusal_names_its_status(call, web):
    web.routes["/v1/forecast"] = lambda _: Reply(status=429)
    with pytest.raises(UserError, match="error 429"):
        call("weather", "Recife")


def test_search_gives_the_best_real_article_with_its_credit(call):
    result = call("search_web", "mercury?")
    assert result.text == "Mercury is the planet nearest to the Sun."
    assert result.credit.endswith("/wiki/Mercury_(planet)")


def test_search_tries_the_users_language_and_then_english(call):
    assert call("search_web", "frevo", language="pt").text.startswith("O frevo")
    assert call("search_web", "Lovelace", language="pt").text.startswith("Ada Lovelace")
    with pytest.raises(UserError, match="nothing on “xyzzy”"):
        call("search_web", "xyzzy")


def test_a_long_article_is_cut_at_a_sentence(call, web):
    page = {"index": 1, "extract": "Dr. Silva wrote a book. " * 50, "fullurl": "x"}
    web.routes["/en/w/api.php"] = lambda _: {"query": {"pages": [page]}}
    assert call("search_web", "Silva").text == ("Dr. Silva wrote a book. " * 16).strip()
