"""The text of a file that a person saved, or of a web page."""

from pathlib import Path

from charset_normalizer import from_bytes

# Left to choose among all encodings, the detector reads short Portuguese as Korean or Russian.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def text_of(file: Path) -> str | None:
    return decode(file.read_bytes())


def decode(content: bytes) -> str | None:
    """None for what is not text."""
    matches = from_bytes(content, threshold=100, cp_isolation=_ENCODINGS)
    # By our order, as its own ranking now and then prefers Windows-1252 for valid UTF-8.
    match = min(matches, key=lambda found: found.encoding != "utf_8", default=None)
    return None if match is None or "\0" in str(match) else str(match)
