"""Open-Meteo and Wikipedia on loopback, as strict as their specs where the tools rely on them.

    with StandIns() as web:
        subprocess.run(command, env=os.environ | web.environment)

Every known city has `web.now` °C now, and `web.low` to `web.high` on every day.
`web.requests` lists the (path, query) pairs received. `web.routes` adds or replaces a path with
a function of the query that returns JSON data, bytes or a `Reply`.

`python -m tests.support.stand_ins` serves until interrupted and prints the variables to set.
"""

import json
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from callbacks.engine.text import fold

PLACE_FIELDS = ("name", "admin1", "country", "country_code", "latitude", "longitude", "timezone")
PLACES = [
    ("Recife", "Pernambuco", "Brazil", "BR", -8.05, -34.88, "America/Recife"),
    ("São Paulo", "São Paulo", "Brazil", "BR", -23.55, -46.64, "America/Sao_Paulo"),
    ("Rio de Janeiro", "Rio de Janeiro", "Brazil", "BR", -22.91, -43.18, "America/Sao_Paulo"),
    ("Lisbon", "Lisbon", "Portugal", "PT", 38.73, -9.15, "Europe/Lisbon"),
    ("London", "England", "United Kingdom", "GB", 51.51, -0.13, "Europe/London"),
    ("Paris", "Île-de-France", "France", "FR", 48.85, 2.35, "Europe/Paris"),
    ("Paris", "Texas", "United States", "US", 33.66, -95.56, "America/Chicago"),
    ("Auckland", "Auckland", "New Zealand", "NZ", -36.85, 174.76, "Pacific/Auckland"),
]
# Per language and best match first: title, opening, whether it is a disambiguation page.
ARTICLES = {
    "en": [
        ("Mercury", "Mercury may refer to:", True),
        ("Mercury (planet)", "Mercury is the planet nearest to the Sun.", False),
        ("Mercury (element)", "Mercury is a metal that is liquid at room temperature.", False),
        ("Ada Lovelace", "Ada Lovelace was an English mathematician.", False),
    ],
    "pt": [("Frevo", "O frevo é um ritmo e uma dança de Pernambuco.", False)],
}


@dataclass
class Reply:
    body: bytes | Iterable[bytes] = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


def refusal(reason):
    return Reply(json.dumps({"error": True, "reason": reason}).encode(), 400)


class StandIns:
    def __init__(self):
        self.now, self.low, self.high, self.weather_code = 35.0, 24.2, 35.4, 0
        self.requests = []
        self.routes = {
            "/v1/search": self._geocode,
            "/v1/forecast": lambda query: self._weather(query, range(-93, 17)),
            "/v1/archive": lambda query: self._weather(query, range(-40_000, 1)),
            "/en/w/api.php": lambda query: self._search(query, "en"),
            "/pt/w/api.php": lambda query: self._search(query, "pt"),
        }
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_ins = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.environment = {
            "CALLBACK_CHAT_OPEN_METEO_URL": self.url,
            "CALLBACK_CHAT_WIKIPEDIA_URL": self.url + "/{language}",
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        """From here on, connections are refused, as with no network."""
        self._server.shutdown()
        self._server.server_close()

    def _geocode(self, query):
        found = [place for place in PLACES if fold(place[0]).startswith(fold(query["name"]))]
        results = [dict(zip(PLACE_FIELDS, place, strict=True)) for place in found]
        return {"generationtime_ms": 0.1} | ({"results": results} if results else {})

    def _weather(self, query, days):
        daily = {
            "temperature_2m_min": self.low,
            "temperature_2m_max": self.high,
            "weather_code": self.weather_code,
        }
        if {"latitude", "longitude", "timezone", "start_date", "end_date"} - query.keys():
            return refusal("A required parameter is missing")
        if set(query["daily"].split(",")) - daily.keys():
            return refusal("Unknown daily variable")
        if (date.fromisoformat(query["start_date"]) - date.today()).days not in days:
            return refusal("start_date is out of the allowed range")
        values = {name: [daily[name]] for name in query["daily"].split(",")}
        answer = {"daily": {"time": [query["start_date"]], **values}}
        if query.get("current") == "temperature_2m":
            answer["current"] = {"temperature_2m": self.now}
        return answer

    def _search(self, query, language):
        needed = {"action": "query", "format": "json", "formatversion": "2", "generator": "search"}
        if not needed.items() <= query.items():
            return {"error": {"code": "badvalue"}}
        words = set(fold(query["gsrsearch"]).split())
        found = [article for article in ARTICLES[language] if words & set(fold(article[0]).split())]
        pages = [
            {
                "title": title,
                "index": rank,
                "extract": text,
                "fullurl": f"https://{language}.wikipedia.org/wiki/{title.replace(' ', '_')}",
            }
            | ({"pageprops": {"disambiguation": ""}} if ambiguous else {})
            for rank, (title, text, ambiguous) in enumerate(found, 1)
        ]
        return {"batchcomplete": True} | ({"query": {"pages": pages[::-1]}} if pages else {})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        web, parts = self.server.stand_ins, urlsplit(self.path)
        query = dict(parse_qsl(parts.query))
        web.requests.append((parts.path, query))
        reply = web.routes.get(parts.path, lambda _: Reply(status=404))(query)
        if not isinstance(reply, Reply):
            reply = Reply(reply if isinstance(reply, bytes) else json.dumps(reply).encode())
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [reply.body] if isinstance(reply.body, bytes) else reply.body:
                self.wfile.write(chunk)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    with StandIns() as stand_ins, suppress(KeyboardInterrupt):
        for variable, address in stand_ins.environment.items():
            print(f"export {variable}='{address}'", flush=True)
        threading.Event().wait()
