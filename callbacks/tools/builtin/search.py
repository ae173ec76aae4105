"""Search without a key: the opening of the best Wikipedia article."""

import os
import re

from callbacks.engine.text import UserError
from callbacks.engine.tool import Context, Result
from callbacks.tools.decorator import tool
from callbacks.tools.fetch import fetch_json, refuse_with_sample_data

MAX_QUERY = 300
MAX_EXTRACT = 400


@tool(sends_out=True)
def search_web(query: str, *, context: Context) -> Result:
    """Look up facts on Wikipedia."""
    refuse_with_sample_data(context)
    # To Wikipedia's search a question mark is a wildcard.
    words = query.replace("?", " ").strip()[:MAX_QUERY]
    for language in dict.fromkeys([context.language, "en"] if words else []):
        base = os.environ.get("CALLBACK_CHAT_WIKIPEDIA_URL") or "https://{language}.wikipedia.org"
        answer = fetch_json(
            f"{base.replace('{language}', language).rstrip('/')}/w/api.php",
            context,
            {
                "action": "query",
                "format": "json",
                "formatversion": 2,
                "generator": "search",
                "gsrsearch": words,
                "gsrlimit": 3,
                "prop": "extracts|info|pageprops",
                "exintro": 1,
                "explaintext": 1,
                "inprop": "url",
                "ppprop": "disambiguation",
            },
        )
        # Pages come in the order of their ids; `index` is their rank.
        for page in sorted(answer.get("query", {}).get("pages", []), key=lambda p: p["index"]):
            if page.get("extract") and "disambiguation" not in page.get("pageprops", {}):
                credit = f"Wikipedia (CC BY-SA 4.0) · {page['fullurl']}"
                return Result(_opening(page["extract"]), credit=credit)
    raise UserError(
        f"Wikipedia has nothing on “{query}”. Try fewer or other words.",
        f"A Wikipédia não tem nada sobre “{query}”. Tente menos palavras, ou outras.",
    )


def _opening(extract: str) -> str:
    """As many whole sentences as fit."""
    text = " ".join(extract.split())
    if len(text) <= MAX_EXTRACT:
        return text
    sentences = re.match(r".*[^\W_A-Z]{3}[)”\"]?[.!?](?= )", text[:MAX_EXTRACT])
    return sentences[0] if sentences else f"{text[:MAX_EXTRACT].rpartition(' ')[0]}…"
