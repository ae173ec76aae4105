"""Tells secrets from ordinary settings, and hides them in text."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from urllib.parse import quote, unquote

_SECRET_NAME = re.compile(r"(?i)key|token|secret|passw|pass$|senha|auth|credential|cookie|_pat$")
_ORDINARY_NAME = re.compile(
    r"(?i)^(tz|lang|lc_.*|accept|content-type)$|(path|dir|env|level|mode|zone|region|encoding)$"
)
_INSIDE = [
    re.compile(r"://[^/\s:@]*:([^/\s]+)@"),
    re.compile(r"(?i)\b(?:bearer|basic) +(\S+)"),
]
_NAMED_VALUE = re.compile(r'(?<![\w-])(?=([\w-]+)"? ?[=:] ?"?([^\s&;"]+))')
_RANDOM_LOOKING = re.compile(r"(?<![\w-])(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{20,}")
_SHORTEST = 4
_SHORTEST_UNDER_ANY_NAME = 8


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def secrets_in_text(text: str) -> Iterator[str]:
    """What is secret in an address or a command's argument."""
    for pattern in _INSIDE:
        yield from pattern.findall(text)
    yield from (value for name, value in _NAMED_VALUE.findall(text) if is_secret_name(name))
    if not PurePath(text).is_absolute():
        yield from _RANDOM_LOOKING.findall(text)


def secrets_in_setting(name: str, value: str) -> Iterator[str]:
    """When in doubt a value is secret, but hiding "true" or a folder would garble results."""
    is_ordinary = (
        len(value) < _SHORTEST_UNDER_ANY_NAME
        or _ORDINARY_NAME.search(name)
        or PurePath(value).is_absolute()
    )
    if is_secret_name(name) or not is_ordinary:
        yield value
    yield from secrets_in_text(value)


def hide(text: str, secrets: Iterable[str]) -> str:
    spellings = {
        spelling
        for secret in secrets
        if len(secret) >= _SHORTEST and secret.lower() not in ("true", "false", "bearer")
        for spelling in (secret, json.dumps(secret)[1:-1], quote(secret, safe=""), unquote(secret))
    }
    for spelling in sorted(spellings, key=len, reverse=True):
        text = text.replace(spelling, "[secret]")
    return text
