"""The made tools on disk: one JSON file of recipes, beside copies of their spreadsheets."""

import json
import shutil
import tempfile
import threading
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from filelock import FileLock
from pydantic import Field, TypeAdapter

from callbacks.engine.text import UserError
from callbacks.engine.tool import Tool
from callbacks.paths import data_folder
from callbacks.stored import replace_file
from callbacks.tools.made.recipes import Catalogue, Lookup, Reader, Recipe, build
from callbacks.tools.naming import tool_name
from callbacks.tools.sheets.reader import read_sheet

FORMAT_VERSION = 1
_Stored = list[Annotated[Recipe, Field(discriminator="kind")]]


class ToolStore:
    """Safe to share between threads and running apps. Every refusal is a `UserError`."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = (folder or data_folder() / "made-tools").resolve()
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._file = self._folder / "tools.json"
        self._lock = FileLock(self._folder / "tools.lock")
        self._building = threading.Lock()
        self._built: dict[Recipe, list[Tool] | UserError] = {}

    def recipes(self) -> list[Recipe]:
        try:
            stored = json.loads(self._file.read_bytes())
            if stored["version"] > FORMAT_VERSION:
                raise UserError(
                    f"{self._file} was saved by a newer Callback Chat. Update this one.",
                    f"{self._file} foi salvo por um Callback Chat mais novo. Atualize este.",
                )
            recipes = TypeAdapter(_Stored).validate_python(stored["tools"])
        except FileNotFoundError:
            return []
        except (ValueError, LookupError, TypeError) as error:
            raise UserError(
                f"{self._file} is damaged. Repair it, or move it away to start again.",
                f"{self._file} está danificado. Conserte-o, ou tire-o dali para recomeçar.",
            ) from error
        return [
            replace(r, file=self._folder / r.file) if isinstance(r, Lookup | Catalogue) else r
            for r in recipes
        ]

    def tools(self) -> list[Tool]:
        """The tools of every recipe that works. A sheet is read once, on first use."""
        return [t for built in self._build_all().values() if isinstance(built, list) for t in built]

    def problems(self) -> dict[str, UserError]:
        """By recipe name, why it gives no tool."""
        return {r.name: why for r, why in self._build_all().items() if isinstance(why, UserError)}

    def save(
        self,
        recipe: Recipe,
        *,
        replacing: str = "",
        taken: Iterable[str] = (),
        read: Reader = read_sheet,
    ) -> list[Tool]:
        """Add a recipe or edit the one named `replacing`. `taken` are other tools' names."""
        with self._lock:
            old = self.recipes()
            others = [other for other in old if other.name != replacing]
            _check_name(recipe, others, set(taken) - {replacing and tool_name(replacing)})
            tools = build(recipe, read)
            if isinstance(recipe, Lookup | Catalogue):
                recipe = replace(recipe, file=self._copy(recipe.file))
            edited = [recipe if other.name == replacing else other for other in old]
            self._write(edited if len(others) < len(old) else [*old, recipe], old)
            with self._building:
                self._built[recipe] = tools
        return tools

    def delete(self, name: str) -> None:
        with self._lock:
            old = self.recipes()
            self._write([recipe for recipe in old if recipe.name != name], old)

    def _build_all(self) -> dict[Recipe, list[Tool] | UserError]:
        with self._building:
            self._built = {r: self._built.get(r) or _attempt(r) for r in self.recipes()}
            return dict(self._built)

    def _copy(self, file: Path) -> Path:
        copy = Path(tempfile.mkdtemp(prefix="sheet-", dir=self._folder)) / file.name
        _write_through(copy, file.read_bytes())
        return copy

    def _write(self, recipes: list[Recipe], old: list[Recipe]) -> None:
        # Relative paths let the data folder move.
        portable = [
            replace(r, file=r.file.relative_to(self._folder))
            if isinstance(r, Lookup | Catalogue)
            else r
            for r in recipes
        ]
        tools = TypeAdapter(_Stored).dump_python(portable, mode="json")
        text = json.dumps({"version": FORMAT_VERSION, "tools": tools}, ensure_ascii=False, indent=2)
        _write_through(self._file, text.encode())
        unused = _sheet_folders(old) - _sheet_folders(recipes)
        for folder in unused.intersection(self._folder.glob("sheet-*")):
            shutil.rmtree(folder, ignore_errors=True)


def _sheet_folders(recipes: list[Recipe]) -> set[Path]:
    return {recipe.file.parent for recipe in recipes if isinstance(recipe, Lookup | Catalogue)}


def _attempt(recipe: Recipe) -> list[Tool] | UserError:
    try:
        return build(recipe, read_sheet)
    except UserError as error:
        return error


def _check_name(recipe: Recipe, others: list[Recipe], taken: set[str]) -> None:
    if tool_name(recipe.name) in taken | {tool_name(other.name) for other in others}:
        raise UserError(
            f"There is already a tool called “{recipe.name}”. Choose another name.",
            f"Já existe uma ferramenta chamada “{recipe.name}”. Escolha outro nome.",
        )
    if isinstance(recipe, Catalogue) and any(isinstance(other, Catalogue) for other in others):
        raise UserError(
            "There is already a catalogue. Edit or delete that one.",
            "Já existe um catálogo. Edite-o ou apague-o.",
        )


def _write_through(path: Path, content: bytes) -> None:
    try:
        replace_file(path, content)
    except OSError as error:
        raise UserError(
            f"The tool could not be saved in {path.parent} ({error.strerror}).",
            f"Não foi possível salvar a ferramenta em {path.parent} ({error.strerror}).",
        ) from error
