"""Installs conda-forge's build of Ollama into a folder, with no conda and no root."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from callbacks.engine.text import Text, UserError
from callbacks.ollama.progress import Report

CHANNEL = "conda-forge"
# On every platform the build without CUDA is named cpu_*. The CUDA one brings gigabytes.
PACKAGE = "ollama >=0.24 cpu*"
INSTALLING = Text("Installing Ollama…", "Instalando o Ollama…")


def install_ollama(folder: Path, report: Report) -> tuple[Path, dict[str, str]]:
    """The program and its environment. Needs the network only the first time."""
    prefix, cache = folder / "program", folder / "packages"
    finished = prefix / "finished"
    if not finished.exists():
        report(INSTALLING)
        shutil.rmtree(prefix, ignore_errors=True)
        try:
            asyncio.run(_install(prefix, cache, report))
        except Exception as error:  # The errors of rattler share no base class.
            reason = str(error).partition("\n")[0]
            raise UserError(
                f"Ollama is not installed, and getting it from conda-forge failed ({reason}). "
                "Check the internet connection and try again, or install it from ollama.com.",
                f"O Ollama não está instalado e não foi possível obtê-lo do conda-forge ({reason})"
                ". Verifique a internet e tente de novo, ou instale-o a partir de ollama.com.",
            ) from error
        finished.touch()
        shutil.rmtree(cache, ignore_errors=True)
    if sys.platform == "win32":
        libraries = f"{prefix};{prefix / 'Library' / 'bin'};{os.environ.get('PATH', '')}"
        return next(prefix.rglob("ollama.exe")), {"USERPROFILE": str(folder), "PATH": libraries}
    # Ollama keeps its models under the home folder.
    return prefix / "bin/ollama", {"HOME": str(folder)}


async def _install(prefix: Path, cache: Path, report: Report) -> None:
    import rattler  # Slow to import, and needed once.

    records = await rattler.solve(
        [CHANNEL],
        [PACKAGE],
        gateway=rattler.Gateway(cache_dir=cache),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    total = sum(record.size or 0 for record in records)
    done: list[int] = []

    class Reporter(rattler.InstallerReporter):
        def on_download_start(self, cache_entry: int) -> int:
            done.append(0)
            return len(done) - 1

        def on_download_progress(self, download_idx: int, progress: int, _: int | None) -> None:
            done[download_idx] = progress

    reporter = Reporter()  # type: ignore[abstract]  # The other methods have defaults.
    work = asyncio.ensure_future(
        rattler.install(records, prefix, cache_dir=cache, show_progress=False, reporter=reporter)
    )
    while not work.done():
        report(INSTALLING, min(sum(done), total), total)
        await asyncio.wait([work], timeout=0.1)
    work.result()
