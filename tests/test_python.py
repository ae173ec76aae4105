"""The Python interface, as docs/python.md shows it."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_examples_in_the_docs_run(ollama, capsys):
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    asking, streaming = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names = {}
    ollama.reply("${stock('pencil')}", "We have 12 pencils.")
    exec(asking, names)
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", asking)

    ollama.reply("${stock('eraser')}", "We have 3 erasers.")
    exec(streaming, names)
    assert capsys.readouterr().out == "stock {'item': 'eraser'} 3\n"


def test_importing_the_package_loads_no_library():
    code = "import sys, callbacks; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "callbacks" in loaded
    assert not {"gradio", "pydantic", "requests"} & set(loaded)
