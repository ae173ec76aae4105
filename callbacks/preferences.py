"""The owner's remembered settings."""

from callbacks.stored import Stored


class Preferences(Stored):
    file_name = "preferences.json"

    home_city: str | None = None
