"""The owner's remembered settings."""

import tempfile
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from callbacks import paths
from callbacks.engine.text import UserError


def _file() -> Path:
    return paths.data_folder() / "preferences.json"


class Preferences(BaseModel):
    version: Literal[1] = 1
    home_city: str | None = None

    @classmethod
    def load(cls) -> Self:
        file = _file()
        try:
            return cls.model_validate_json(file.read_bytes())
        except FileNotFoundError:
            return cls()
        except (OSError, ValidationError) as error:
            raise UserError(
                f"The settings in {file} are damaged, locked or from a newer release. "
                "Update Callback Chat, or delete that file to start with the defaults.",
                f"As configurações em {file} estão danificadas, bloqueadas ou são de uma versão "
                "mais nova. Atualize o Callback Chat, ou apague esse arquivo para usar o padrão.",
            ) from error

    def save(self) -> None:
        """Replace the file in one step, so that a crash leaves the old settings or the new."""
        file = _file()
        try:
            with tempfile.TemporaryDirectory(dir=file.parent) as folder:
                draft = Path(folder, file.name)
                draft.write_text(self.model_dump_json(indent=2), encoding="utf-8")
                draft.replace(file)
        except OSError as error:
            raise UserError(
                f"The settings could not be saved in {file}. Check that the disk has room.",
                f"Não foi possível salvar as configurações em {file}. Veja se há espaço no disco.",
            ) from error
