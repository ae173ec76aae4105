from itertools import groupby, pairwise

from hypothesis import given
from hypothesis import strategies as st

from callbacks.engine import drafts, notation
from callbacks.engine.scanner import LONGEST_PLACEHOLDER, Piece, Scanner
from callbacks.engine.text import UserError

FRAGMENTS = [
    *(
        "${",
        "${{",
        "$",
        "{",
        "}",
        "}}",
        "(",
        ")",
        "[",
        "]",
        "'",
        '"',
        "\\",
        ",",
        " ",
        "\n",
        "=",
        ":",
    ),
    *("weather", "weather(", "${weather(", "${other(", "'a')}", "HOME", "3 *", "São", "`"),
    *("<think>", "</think>", "<tool_call>", "</tool_call>", "<", '{"tool":', '{"name": "weather"'),
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)
WORDS = st.text(st.sampled_from(list("ab ã{}()[],='\"\\\n")), max_size=12)
VALUES = st.recursive(
    st.one_of(
        st.booleans(), st.integers(), st.floats(allow_nan=False, allow_infinity=False), WORDS
    ),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=5,
)


def scan(*chunks):
    scanner = Scanner(["weather"])
    pieces = [piece for chunk in chunks for piece in scanner.feed(chunk)] + scanner.close()
    joined = []
    for kind, group in groupby(pieces, key=lambda piece: piece.kind):
        run = list(group)
        joined += run if kind == "placeholder" else [Piece(kind, "".join(p.text for p in run))]
    return joined


@given(TEXTS, st.data())
def test_any_chunking_gives_the_same_pieces(text, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=6)))
    chunks = [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
    assert scan(*chunks) == scan(text) == scan(*text)


@given(TEXTS.filter(lambda text: "<think>" not in text))
def test_no_text_is_lost(text):
    assert "".join(piece.text for piece in scan(text)) == text


@given(TEXTS)
def test_any_placeholder_parses_or_fails_readably(text):
    for piece in scan("${weather(" + text):
        if piece.kind == "placeholder":
            try:
                assert all(draft.name for draft in drafts.parse(piece.text, "weather".__eq__))
            except UserError as error:
                assert error.text.pt != error.text.en


@given(st.dictionaries(st.sampled_from(["a", "city", "n_2"]), VALUES))
def test_a_written_call_reads_back_the_same(arguments):
    _, placeholder, _ = scan(*f"so {notation.placeholder('weather', arguments)} then")
    [draft] = drafts.parse(placeholder.text, "weather".__eq__)
    assert {argument.keyword: argument.value for argument in draft.arguments} == arguments


def test_a_placeholder_is_given_out_with_its_closing_brace():
    scanner = Scanner(["weather"])
    assert scanner.feed("${weather('x')") == []
    assert scanner.feed("}") == [Piece("placeholder", "${weather('x')}")]


def test_a_placeholder_without_end_is_capped():
    [placeholder, _] = scan("${weather('" + "x" * LONGEST_PLACEHOLDER)
    assert len(placeholder.text) == LONGEST_PLACEHOLDER
