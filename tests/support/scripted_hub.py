"""The little of Hugging Face that a model download needs, on loopback."""

import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ScriptedHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}
        """Files by name, by repository."""
        self.spoil = None
        """Changes the bytes of the next weights that are sent."""
        self.honours_ranges = True
        self.downloads = []
        """The name and first byte of each file that was asked for."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        path = re.fullmatch(r"(?:/api/models)?/(.+)/(?:tree/main|resolve/main/(.+))", self.path)
        repository, name = path.groups()
        files = self.server.repositories.get(repository)
        if files is None:
            self.send_error(401)
        elif name:
            self.send_file(name, files[name])
        else:
            listing = json.dumps([_entry(*file) for file in files.items()]).encode()
            self.send(200, len(listing), listing)

    def send_file(self, name, content):
        hub = self.server
        start = int(re.sub(r"\D", "", self.headers.get("Range", "0")))
        hub.downloads.append((name, start))
        start *= hub.honours_ranges
        sent = content[start:]
        if hub.spoil and name.endswith(".safetensors"):
            sent, hub.spoil = hub.spoil(sent), None
        self.send(206 if start else 200, len(content) - start, sent)

    def send(self, status, length, content):
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(content)


def _entry(name, content):
    digest = hashlib.sha256(content).hexdigest()
    entry = {"type": "file", "path": name, "size": len(content), "oid": digest[:40]}
    return entry | ({"lfs": {"oid": digest}} if name.endswith(".safetensors") else {})
