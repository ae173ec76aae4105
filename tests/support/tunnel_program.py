"""Stands in for Gradio's tunnel program: a reverse proxy on loopback, with the same log lines.

`TUNNEL_MOOD` may be "refused", "silent" or "crashed".
"""

import asyncio
import os
import sys
from contextlib import suppress


async def pour(source, sink):
    with suppress(OSError):
        while data := await source.read(65536):
            sink.write(data)
            await sink.drain()
    sink.close()


async def relay(from_visitor, to_visitor):
    from_app, to_app = await asyncio.open_connection(
        "127.0.0.1", sys.argv[sys.argv.index("-l") + 1]
    )
    await asyncio.gather(pour(from_visitor, to_app), pour(from_app, to_visitor))


async def main(mood):
    if mood == "crashed":
        sys.exit(1)
    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    port = server.sockets[0].getsockname()[1]
    if mood == "refused":
        print("login to server failed: connection refused", flush=True)
    elif mood != "silent":
        print(f"start proxy success: http://localhost:{port}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(os.environ.get("TUNNEL_MOOD")))
