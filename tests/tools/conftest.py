import pytest

from callbacks.tools import Context, builtin_tools
from tests.support.stand_ins import StandIns


@pytest.fixture(autouse=True)
def web(monkeypatch):
    """Every test here has the stand-ins, so that none can reach the real services."""
    with StandIns() as stand_ins:
        for variable, address in stand_ins.environment.items():
            monkeypatch.setenv(variable, address)
        yield stand_ins


@pytest.fixture(scope="session")
def call():
    """Runs a tool, or the built-in one of that name, with positional arguments."""
    builtin = {tool.name: tool for tool in builtin_tools()}

    def run(tool, *arguments, **context):
        tool = builtin[tool] if isinstance(tool, str) else tool
        named = dict(zip(tool.parameters["properties"], arguments, strict=False))
        return tool.run(named, Context(**context))

    return run
