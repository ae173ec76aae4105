from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from callbacks.tools import UserError


@pytest.mark.parametrize(
    ("city", "zone", "ending"),
    [
        ("Tokyo", "Asia/Tokyo", " em Tóquio."),
        ("japao", "Asia/Tokyo", " em Tóquio."),
        ("Pequim", "Asia/Shanghai", " em Pequim."),
        ("rio", "America/Sao_Paulo", " no Rio de Janeiro."),
        ("Brazil", "America/Sao_Paulo", " em Brasília."),
        ("Curitiba, PR", "America/Sao_Paulo", " em Curitiba."),
        ("Paris, Texas", "America/Chicago", " em Paris."),
        ("San Francizco", "America/Los_Angeles", " em San Francisco."),
        ("California", "America/Los_Angeles", " em Los Angeles."),
        ("America/New_York", "America/New_York", " em Nova York."),
        ("UTC-3", "Etc/GMT+3", " em UTC-3."),
        ("local", None, "."),
        ("now", None, "."),
    ],
)
def test_the_time_needs_no_network(call, web, city, zone, ending):
    def now():
        return f"{datetime.now(zone and ZoneInfo(zone)):%H:%M}"

    before, result, after = now(), call("current_time", city, language="pt"), now()
    assert result.value in (before, after)
    assert result.value in result.text
    assert result.text.endswith(ending)
    assert web.requests == []


def test_an_unknown_place_gets_no_time(call):
    with pytest.raises(UserError, match="Narnia"):
        call("current_time", "Narnia")


@pytest.mark.parametrize(
    ("arguments", "language", "text"),
    [
        ((12, "miles", "km"), "en", "12 miles is 19.31 kilometers."),
        ((12.5, "milhas", "quilometros"), "pt", "12,5 milhas equivalem a 20,12 quilômetros."),
        ((1, "pé", "CM"), "pt", "1 pé equivale a 30,48 centímetros."),
        ((32, "F", "C"), "en", "32 °F is 0 °C."),
        ((-40, "graus", "graus Fahrenheit"), "pt", "-40 °C equivalem a -40 °F."),
        ((1, "g", "lbs"), "en", "1 gram is 0.0022 pounds."),
        ((8, "oz", "ml"), "en", "8 fluid ounces is 236.59 milliliters."),
        ((2, "toneladas", "quilos"), "pt", "2 toneladas métricas equivalem a 2.000 quilogramas."),
        ((100, "km/h", "mph"), "en", "100 kilometers per hour is 62.14 miles per hour."),
        ((8, "Mb", "MB"), "en", "8 megabits is 1 megabyte."),
        ((1, "MW", "kW"), "en", "1 megawatt is 1,000 kilowatts."),
    ],
)
def test_units_in_both_languages(call, arguments, language, text):
    assert call("convert_units", *arguments, language=language).text == text


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [("kg", "m", "different things"), ("USD", "BRL", "not money"), ("", "m", "do not know")],
)
def test_what_does_not_convert_is_explained(call, source, target, message):
    with pytest.raises(UserError, match=message):
        call("convert_units", 1, source, target)
