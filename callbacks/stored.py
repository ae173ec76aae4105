"""Small files of settings in the data folder, and how any file there is replaced."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import BaseModel, ValidationError

from callbacks import paths
from callbacks.engine.text import UserError


def replace_file(file: Path, content: bytes) -> None:
    """A kill or a power cut leaves the old content or the new. The caller keeps writers apart."""
    draft = file.with_name(f"{file.name}.draft")
    draft.touch(mode=0o600)
    with draft.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)


class Stored(BaseModel):
    file_name: ClassVar[str]
    version: Literal[1] = 1

    @classmethod
    def file(cls) -> Path:
        return paths.data_folder() / cls.file_name

    @classmethod
    def load(cls) -> Self:
        file = cls.file()
        try:
            return cls.model_validate_json(file.read_bytes())
        except FileNotFoundError:
            return cls()
        except (OSError, ValidationError):
            # Without the cause, which quotes the file and so may hold a secret.
            raise UserError(
                f"The settings in {file} are damaged, locked or from a newer release. "
                "Update Callback Chat, or delete that file to start with the defaults.",
                f"As configurações em {file} estão danificadas, bloqueadas ou são de uma versão "
                "mais nova. Atualize o Callback Chat, ou apague esse arquivo para usar o padrão.",
            ) from None

    @classmethod
    @contextmanager
    def editing(cls) -> Iterator[Self]:
        """Load, let the caller change, and save, while other threads and apps wait."""
        from filelock import FileLock  # Slow to import, and most runs change nothing.

        with FileLock(cls.file().with_suffix(".lock")):
            settings = cls.load()
            yield settings
            settings.save()

    def save(self) -> None:
        file = self.file()
        try:
            replace_file(file, self.model_dump_json(indent=2).encode())
        except OSError as error:
            raise UserError(
                f"The settings could not be saved in {file}. Check that the disk has room.",
                f"Não foi possível salvar as configurações em {file}. Veja se há espaço no disco.",
            ) from error
