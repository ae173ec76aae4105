"""The owner's remembered settings."""

from pydantic import Field

from callbacks.stored import Stored

MOST_TEMPERATURE = 2


class Preferences(Stored):
    file_name = "preferences.json"

    home_city: str | None = None
    model: str | None = None
    """This and the rest are chosen on the page, and hold for the page."""
    temperature: float = Field(default=0, ge=0, le=MOST_TEMPERATURE)
    think: bool = False

    @classmethod
    def remember(cls, **changes: object) -> None:
        with cls.editing() as preferences:
            for name, value in changes.items():
                setattr(preferences, name, value)
