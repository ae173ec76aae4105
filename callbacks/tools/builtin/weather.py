"""The weather on a day in a city, from Open-Meteo."""

import os
import re
from datetime import date as Date
from datetime import datetime
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from callbacks.engine.text import Language, Text, UserError, fold
from callbacks.engine.tool import Context, NeedsHomeCityError, Result
from callbacks.tools.builtin.days import name_day, parse_day, split_day
from callbacks.tools.builtin.rereading import reread_day_and_city
from callbacks.tools.builtin.zones import as_written, capital_of, in_place, region_matches
from callbacks.tools.decorator import FromUser, tool
from callbacks.tools.fetch import fetch_json

SAMPLE_DEGREES = 35
COLD_BELOW, HOT_FROM = 16, 26
DAYS_AHEAD = 15
# The archive lags some days behind, and the forecast's older days have gaps.
ARCHIVE_AFTER_DAYS = 14
FIRST_DAY = Date(1940, 1, 1)

# By the highest WMO weather code of each kind.
_SKIES = {
    1: Text("clear skies", "céu limpo"),
    2: Text("some clouds", "algumas nuvens"),
    3: Text("cloudy skies", "céu nublado"),
    48: Text("fog", "neblina"),
    57: Text("drizzle", "garoa"),
    67: Text("rain", "chuva"),
    77: Text("snow", "neve"),
    82: Text("rain showers", "pancadas de chuva"),
    86: Text("snow showers", "pancadas de neve"),
    99: Text("thunderstorms", "trovoadas"),
}


def _how_it_feels(degrees: float) -> Text:
    """Without this, a small model advises the same clothes at 5 °C as at 35 °C."""
    if degrees < COLD_BELOW:
        return Text("Cold, calls for a coat.", "Frio, pede casaco.")
    if degrees < HOT_FROM:
        return Text("Mild, calls for a thin sweater.", "Ameno, pede blusa fina.")
    return Text("Hot, calls for light clothes.", "Calor, pede roupa leve.")


@tool(aliases=["temperatura"], sends_out=True, reread=reread_day_and_city, remark_on=_how_it_feels)
def weather(
    date: str = "today", city: Annotated[str, FromUser] = "", *, context: Context
) -> Result:
    """Get the weather and temperature."""
    language = context.language
    (day, stray), (other_day, city) = split_day(date, language), split_day(city, language)
    if not context.sample_data and stray and _is_meant_as_day(stray, city):
        raise _unknown_day(date)
    # The engine checks only the `city` argument for a place that nobody named.
    if not city and not _is_meant_as_day(stray, city) and context.was_named(stray):
        city = stray
    named = city or context.home_city
    if context.sample_data:
        return _sample(day or other_day, named, language)
    if not named:
        raise NeedsHomeCityError("Which city are you in?", "Em que cidade você está?")
    return _report(day or other_day, _locate(named, context), context)


def _is_meant_as_day(text: str, city: str) -> bool:
    """For what stands in the date's place and could not be read as one."""
    if re.search(r"\d|\b(?:month|year|mes|ano)\b", fold(text)):
        return True
    return bool(city) and fold(city) != fold(text)


def _sample(when: str, city: str | None, language: Language) -> Result:
    today = Date.today()
    day = name_day(parse_day(when, today, language) or today, today, language)
    where = f" {in_place(as_written(city), language)}" if city else ""
    verb = Text("It is", "Faz").of(language)
    return Result(f"{verb} {SAMPLE_DEGREES} °C{where} {day}.", SAMPLE_DEGREES, sample=True)


def _ask(host: str, path: str, context: Context, **query: object) -> dict[str, Any]:
    base = os.environ.get("CALLBACK_CHAT_OPEN_METEO_URL") or f"https://{host}.open-meteo.com"
    return fetch_json(f"{base.rstrip('/')}/v1/{path}", context, query)


def _locate(city: str, context: Context) -> dict[str, Any]:
    name, *regions = re.split(r"\s*(?:,|/| - )\s*", capital_of(city) or city)
    found = _ask("geocoding-api", "search", context, name=name, count=20, language=context.language)
    places: list[dict[str, Any]] = found.get("results", [])
    for place in places:
        code, state = place.get("country_code", ""), place.get("admin1", "")
        if all(region_matches(region, code, state) for region in regions):
            return place
    raise UserError(
        f"I found no city called “{city}”. Check the spelling, or name a larger city nearby.",
        f"Não encontrei a cidade “{city}”. Confira a grafia ou diga uma cidade maior por perto.",
    )


def _report(when: str, place: dict[str, Any], context: Context) -> Result:
    language, zone = context.language, place.get("timezone") or "UTC"
    today = datetime.now(ZoneInfo(zone)).date()
    day = parse_day(when, today, language) or today
    ahead = (day - today).days
    if ahead > DAYS_AHEAD or day < FIRST_DAY:
        raise UserError(
            f"The weather is known only from {FIRST_DAY.year} to {DAYS_AHEAD} days ahead.",
            f"O tempo só é conhecido de {FIRST_DAY.year} até {DAYS_AHEAD} dias à frente.",
        )
    host, path = ("archive-api", "archive") if ahead < -ARCHIVE_AFTER_DAYS else ("api", "forecast")
    answer = _ask(
        host,
        path,
        context,
        latitude=place["latitude"],
        longitude=place["longitude"],
        timezone=zone,
        start_date=day,
        end_date=day,
        daily="temperature_2m_min,temperature_2m_max,weather_code",
        current="temperature_2m" if ahead == 0 else None,
    )
    low, high, code = (
        next(iter(answer.get("daily", {}).get(key, [])), None)
        for key in ("temperature_2m_min", "temperature_2m_max", "weather_code")
    )
    where = f"{in_place(place['name'], language)} {name_day(day, today, language)}"
    if low is None or high is None:
        raise UserError(
            f"Open-Meteo has no temperature {where}. Try another day.",
            f"O Open-Meteo não tem a temperatura {where}. Tente outro dia.",
        )
    low, high, now = round(low), round(high), answer.get("current", {}).get("temperature_2m")
    if now is not None:
        span = Text(f"low {low}, high {high}", f"mínima {low}, máxima {high}").of(language)
        text = f"{Text('It is', 'Faz').of(language)} {round(now)} °C {where} ({span})"
    else:
        verb = Text("It was", "Fez de") if ahead < 0 else Text("It will be", "Vai fazer de")
        text = f"{verb.of(language)} {low} {Text('to', 'a').of(language)} {high} °C {where}"
    if sky := next((sky for top, sky in _SKIES.items() if code is not None and code <= top), None):
        text += f", {Text('with', 'com').of(language)} {sky.of(language)}"
    full_name = ", ".join(place[key] for key in ("name", "admin1", "country") if place.get(key))
    return Result(
        f"{text}.",
        high if now is None else round(now),
        credit=f"{full_name} · Open-Meteo.com (CC BY 4.0)",
    )


def _unknown_day(text: str) -> UserError:
    return UserError(
        f"I cannot tell which day “{text}” is. Use today, tomorrow, a weekday or a date.",
        f"Não sei que dia é “{text}”. Use hoje, amanhã, um dia da semana ou uma data.",
    )
