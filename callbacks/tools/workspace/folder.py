"""The one way from a path that a model wrote to a file inside the workspace."""

import fnmatch
import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from callbacks.engine.text import UserError
from callbacks.paths import data_folder
from callbacks.tools.decoding import text_of

MAX_BYTES = 10_000_000
_SECRET_NAMES = (
    ".env .env.* .env-* .env_* *.env .envrc .git .hg .svn .ssh .gnupg .aws .azure .kube .docker "
    "gcloud .netrc _netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .*_history "
    "id_rsa* id_dsa* id_ecdsa* id_ed25519* *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore "
    "*.kdbx *.tfstate* *.tfvars credentials credentials.json credentials.y*ml client_secret*.json "
    "service?account*.json token.json secrets .secrets secrets.json secrets.toml secrets.y*ml "
    "mcp.json .mcp.json claude_desktop_config.json"
)
_SECRET = re.compile("|".join(map(fnmatch.translate, _SECRET_NAMES.split())), re.IGNORECASE)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\n)+[\w+/:-]{10}")
_GENERATED = re.compile(r"node_modules|\.?venv|__pycache__|\.\w+_cache|\.tox|\.DS_Store")


class Folder:
    def __init__(self, path: Path, hide: Callable[[str], str]) -> None:
        self.hide = hide
        self.root = path.expanduser().resolve()
        self._own_data = data_folder().resolve()
        if not self.root.is_dir():
            raise UserError(
                f"{path} is not a folder. Check the path given to --workspace.",
                f"{path} não é uma pasta. Confira o caminho passado a --workspace.",
            )

    def locate(self, written: str) -> Path:
        """The real path, which need not exist yet."""
        asked = self.root / written.strip().replace("\\", "/")
        try:
            path = asked.resolve()
            path.exists()
        except (OSError, ValueError, RuntimeError):
            path = None
        if path is None or not path.is_relative_to(self.root) or written.startswith("~"):
            raise UserError(
                f"{written} is not inside the workspace folder. Use a path inside it.",
                f"{written} não fica dentro da pasta de trabalho. Use um caminho dentro dela.",
            )
        names = (asked.name, *path.relative_to(self.root).parts) if path != self.root else ()
        if any(map(_SECRET.match, names)) or path.is_relative_to(self._own_data):
            raise _secret(written)
        return path

    def name(self, path: Path) -> str:
        # A name that is not valid UTF-8 could not be sent to the model or the page.
        return path.relative_to(self.root).as_posix().encode(errors="replace").decode()

    def files(self, start: Path) -> Iterator[Path]:
        """The nearest first, without secrets, generated folders and links that lead outside."""
        folders = deque([start])
        while folders:
            entries = []
            with suppress(OSError), os.scandir(folders.popleft()) as found:
                entries = sorted(found, key=lambda entry: entry.name.casefold())
            for entry in entries:
                path = Path(entry)
                if _SECRET.match(entry.name) or _GENERATED.fullmatch(entry.name):
                    continue
                if entry.is_symlink():
                    with suppress(UserError):
                        if self.locate(entry.path).is_file():
                            yield path
                elif entry.is_dir() and path != self._own_data:
                    folders.append(path)
                elif entry.is_file():
                    yield path

    def read(self, path: Path, *, to_replace: bool = False) -> str:
        name = self.name(path)
        if path.is_file() and path.stat().st_size > MAX_BYTES:
            raise UserError(
                f"{name} is larger than {MAX_BYTES // 10**6} MB. Split it or choose another file.",
                f"{name} tem mais de {MAX_BYTES // 10**6} MB. Divida-o ou escolha outro arquivo.",
            )
        whole = text_of(path) if path.is_file() else None
        if whole is None:
            raise UserError(
                f"{name} is not a text file. Choose one that is.",
                f"{name} não é um arquivo de texto. Escolha um que seja.",
            )
        text = self.hide(whole)
        # A diff could not show the loss of a hidden secret.
        if _PRIVATE_KEY.search(text) or (to_replace and text != whole):
            raise _secret(name)
        return text


def _secret(name: str) -> UserError:
    return UserError(
        f"{name} may hold secrets, so the tools leave it alone. Open it yourself.",
        f"{name} pode conter segredos, então as ferramentas não mexem nele. Abra-o você mesmo.",
    )
