"""The owner's tools, from Python files, spreadsheets and folders of them."""

import hashlib
import importlib.machinery
import importlib.util
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path

from callbacks.engine.text import Text, UserError
from callbacks.engine.tool import Tool
from callbacks.tools.builtin.products import catalogue_tools
from callbacks.tools.naming import tool_name
from callbacks.tools.sheets.grid import SHEET_SUFFIXES
from callbacks.tools.sheets.lookup import lookup_tool
from callbacks.tools.sheets.reader import read_sheet

CATALOGUE_NAMES = ("catalogue", "catalog", "catalogo")
_SUFFIXES = (".py", *SHEET_SUFFIXES)


def merge_tools(*lists: Iterable[Tool]) -> list[Tool]:
    """A later tool takes the place of an earlier one of the same name."""
    return list({tool.name: tool for tools in lists for tool in tools}.values())


def load_tools(paths: Iterable[Path | str]) -> list[Tool]:
    return merge_tools(*(_load_path(Path(path).expanduser()) for path in paths))


def _load_path(path: Path) -> list[Tool]:
    if not path.exists():
        raise UserError(
            f"{path} does not exist. Check the path given to --tools.",
            f"{path} não existe. Confira o caminho passado a --tools.",
        )
    files = [path]
    if path.is_dir():
        # "~$" begins the lock file that Excel keeps beside an open workbook.
        files = [
            file for file in sorted(path.iterdir()) if not file.name.startswith(("_", ".", "~$"))
        ]
    tools = [tool for file in files if file.suffix.lower() in _SUFFIXES for tool in _load(file)]
    if not tools:
        raise UserError(
            f"{path} holds no tool. Give a CSV or XLSX file, or a .py file that uses @tool.",
            f"{path} não tem ferramentas. Use um CSV ou XLSX, ou um .py que use @tool.",
        )
    return tools


def _load(path: Path) -> list[Tool]:
    if path.suffix.lower() == ".py":
        return _load_python(path.resolve())
    if tool_name(path.stem) in CATALOGUE_NAMES:
        return catalogue_tools(read_sheet(path))
    return [lookup_tool(read_sheet(path), path.stem)]


def _load_python(path: Path) -> list[Tool]:
    name = f"callback_chat_tools_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(name, loader))
    module.__file__ = str(path)
    sys.modules[name] = module
    # Last on the path, so that the file can import its neighbours and they shadow nothing.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        exec(loader.source_to_code(path.read_bytes(), path), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        raise _broken(path, error) from error
    return [value for value in vars(module).values() if isinstance(value, Tool)]


def _broken(path: Path, error: BaseException) -> UserError:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    if isinstance(error, SyntaxError) and error.filename == str(path):
        lines.append(error.lineno)
    line = lines[-1] if lines else 1
    detail = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
    cause = (
        error.text
        if isinstance(error, UserError)
        else Text(f"{detail}. Fix it and start again.", f"{detail}. Corrija e inicie de novo.")
    )
    return UserError(f"{path}, line {line}: {cause.en}", f"{path}, linha {line}: {cause.pt}")
