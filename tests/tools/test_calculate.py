from contextlib import suppress

import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from callbacks.tools import UserError

LANGUAGES = st.sampled_from(["en", "pt"])


@pytest.mark.parametrize(
    ("expression", "language", "answer"),
    [
        ("412 * 37", "en", "15244"),
        ("15% of 80", "en", "12"),
        ("15 por cento de 80", "pt", "12"),
        ("80 + 15%", "en", "92"),
        ("20% off 50", "en", "40"),
        ("10 % 3", "en", "1"),
        ("12,5 + 3", "pt", "15,5"),
        ("12,5 + 3", "en", "15.5"),
        ("R$ 1.299,90 x 2", "pt", "2599,8"),
        ("5,999 * 2", "en", "11998"),
        ("5.999 * 2", "pt", "11998"),
        ("0.125 * 8", "pt", "1"),
        (".5 + 007", "en", "7.5"),
        ("3x4 ÷ 2 × 5", "en", "30"),
        ("2^3", "en", "8"),
        ("7 vezes 8 dividido por 2", "pt", "28"),
        ("raiz quadrada de 144", "pt", "12"),
        ("sqrt(3² + 4²)", "en", "5"),
        ("2(3 + 4)", "en", "14"),
        ("max(1,200)", "en", "200"),
        ("round(2.675, 2)", "en", "2.68"),
        ("0.1 + 0.2", "en", "0.3"),
        ("10 / 3", "en", "3.3333"),
        ("2**64", "en", "18446744073709551616"),
        ("10**25 + 1", "en", "1e+25"),
        ("5!", "en", "120"),
    ],
)
def test_arithmetic_as_people_type_it(call, expression, language, answer):
    assert call("calculate", expression, language=language).text == f"{expression} = {answer}"


def test_numbers_may_be_spelt_out(call):
    assert call("calculate", "dezessete^3", language="pt").value == 4913
    assert call("calculate", "sixty-four times two").value == 128


def test_a_bare_number_is_its_own_answer(call):
    assert call("calculate", 5999).value == 5999


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("1/0", "divide by zero"),
        ("9**9**9", "too large"),
        ("999999!", "too large"),
        ("sqrt(-1)", "real numbers"),
        ("(-8)^0.5", "real numbers"),
        ("3 * ThinkPad", "not arithmetic"),
        ("'a' * 3", "not arithmetic"),
        ("(1).real", "not arithmetic"),
        ("1.2.3", "not arithmetic"),
        ("", "not arithmetic"),
        ("1+" * 300 + "1", "over 500 characters"),
    ],
)
def test_what_has_no_answer_is_explained(call, expression, message):
    with pytest.raises(UserError, match=message):
        call("calculate", expression)


@given(st.decimals(0, 10**9, places=2), LANGUAGES, LANGUAGES)
def test_money_reads_the_same_in_either_spelling(call, amount, written_in, language):
    text = format_decimal(amount, "#,##0.00", locale=written_in)
    assert float(call("calculate", text, language=language).value) == float(amount)


@given(st.integers(1, 10**6), LANGUAGES)
def test_a_value_keeps_its_meaning_inside_another_call(call, thousandths, language):
    inner = call("calculate", f"{thousandths} / 1000", language=language).value
    outer = call("calculate", f"{inner} * 1000", language=language).value
    assert float(outer) == pytest.approx(thousandths)


@given(
    st.lists(st.sampled_from([*"0129.,+-*/^%()!xe ", "sqrt", "max(", "round(", "pi"])) | st.text()
)
def test_any_text_gives_a_number_or_a_readable_error(call, pieces):
    with suppress(UserError):
        float(call("calculate", "".join(pieces)).value)
