"""Scores a model on the workspace and MCP cases, through the `eval` command.

    python -m tests.benchmarks.workspace_cases MODEL [RESULTS]

The built-in tools stay on offer, except the clock, for which mcp-server-time stands in.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from callbacks.evaluation.suite import SUITES
from tests.support.reference_servers import time_server

HERE = Path(__file__).parent


def main(model, results=None):
    with tempfile.TemporaryDirectory() as scratch:
        servers = Path(scratch, "servers.json")
        servers.write_text(json.dumps({"mcpServers": {"time": time_server()}}))
        command = [sys.executable, HERE.parents[1] / "app.py", "eval", SUITES / "workspace.jsonl"]
        command += ["--model", model, "--out", results or Path(scratch, "results.jsonl")]
        command += ["--workspace", HERE / "workspace", "--mcp", servers]
        command += ["--trust", "time", "--without", "current_time"]
        return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
