"""The time and date, here or in another city."""

from datetime import datetime
from typing import Annotated

from babel.dates import format_date

from callbacks.engine.text import Text, UserError
from callbacks.engine.tool import Context, Result
from callbacks.tools.builtin.days import split_day
from callbacks.tools.builtin.rereading import reread_city
from callbacks.tools.builtin.zones import find_place, in_place
from callbacks.tools.decorator import FromUser, tool


@tool(reread=reread_city)
def current_time(city: Annotated[str, FromUser] = "", *, context: Context) -> Result:
    """Get the time and date now."""
    language = context.language
    _, name = split_day(city, language)
    place = find_place(name, language) if name else None
    if name and not place:
        raise UserError(
            f"I do not know the time zone of “{name}”. Name a large city nearby.",
            f"Não sei o fuso horário de “{name}”. Diga uma cidade grande por perto.",
        )
    now = datetime.now(place.zone if place else None)
    time = f"{now:%H:%M}"
    opening = Text("It is", "São" if now.hour > 1 else "É").of(language)
    day = format_date(now, "EEEE" if place else "full", language)
    where = f" {in_place(place.name, language)}" if place else ""
    text = f"{opening} {time} {Text('on', 'de').of(language)} {day}{where}."
    return Result(text, time, credit=place.credit if place else "")
