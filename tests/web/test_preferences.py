import pytest

from callbacks.engine.text import UserError
from callbacks.preferences import Preferences


def test_settings_are_remembered(home):
    assert Preferences.load().home_city is None
    Preferences(home_city="São Luís").save()
    assert Preferences.load().home_city == "São Luís"
    assert [file.name for file in home.iterdir()] == ["preferences.json"]


@pytest.mark.parametrize("content", ['{"version": 2}', '{"home_ci'])
def test_a_file_that_cannot_be_read_is_named_and_kept(home, content):
    (home / "preferences.json").write_text(content)
    with pytest.raises(UserError, match=r"preferences\.json"):
        Preferences.load()
    assert (home / "preferences.json").read_text() == content
