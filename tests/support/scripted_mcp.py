"""An MCP server over stdio that misbehaves on request. `server(...)` gives its configuration."""

import json
import os
import signal
import sys
import time
from pathlib import Path

PAGE = 7


def server(*tools, env=None, **script):
    """Tools are names or definitions. `pid_file` gets the process id; `silent` never answers."""
    tools = [{"name": tool} if isinstance(tool, str) else tool for tool in tools]
    script["tools"] = [{"inputSchema": {"type": "object"}} | tool for tool in tools]
    return {"command": sys.executable, "args": [__file__, json.dumps(script)], "env": env or {}}


def has_ended(pid):
    try:
        os.kill(pid, 0)
        stat = Path(f"/proc/{pid}/stat")
        return stat.exists() and ") Z " in stat.read_text()
    except (ProcessLookupError, FileNotFoundError):
        return True


def _call(script, name, arguments):
    key = os.environ.get("API_KEY", "")
    if log := script.get("log"):
        with Path(log).open("a") as file:
            print(name, file=file)
    match name:
        case "die":
            sys.exit(f"Error: fatal with {key}")
        case "hang":
            return None
        case "refuse":
            return {"error": {"code": -32602, "message": f"bad key {key}"}}
        case "fail":
            return {"result": {"isError": True, "content": [{"type": "text", "text": f"no {key}"}]}}
        case "structured":
            return {"result": {"content": [], "structuredContent": {"city": "São Paulo"}}}
        case "grow":
            script["tools"].append({"name": "grown", "inputSchema": {"type": "object"}})
            _send({"method": "notifications/tools/list_changed"})
    text = f"{script.get('says', name)} {json.dumps(arguments)} {key}"
    return {"result": {"content": [{"type": "text", "text": text}]}}


def _answer(script, method, params):
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "scripted", "version": "1"}}
        return {"result": {"protocolVersion": "2025-06-18"} | about}
    if method == "tools/list":
        start = int(params.get("cursor") or 0)
        more = {"nextCursor": str(start + PAGE)} if start + PAGE < len(script["tools"]) else {}
        return {"result": {"tools": script["tools"][start : start + PAGE]} | more}
    if method == "tools/call":
        return _call(script, params["name"], params.get("arguments"))
    return {"error": {"code": -32601, "message": "Method not found"}}


def _send(message):
    print(json.dumps({"jsonrpc": "2.0"} | message), flush=True)


def _serve(script):
    if script.get("silent"):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if pid_file := script.get("pid_file"):
        Path(pid_file).write_text(str(os.getpid()))
    if script.get("silent"):
        time.sleep(600)
    if script.get("broken"):
        _call(script, "die", {})
    print("A banner that is not JSON", os.environ.get("API_KEY"), flush=True)
    for request in map(json.loads, sys.stdin):
        if "id" in request and (
            answer := _answer(script, request["method"], request.get("params") or {})
        ):
            _send({"id": request["id"]} | answer)


if __name__ == "__main__":
    _serve(json.loads(sys.argv[1]))
