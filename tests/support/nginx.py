"""nginx on loopback, with the configuration that docs/servers.md gives."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import trustme

from callbacks.addresses import free_port
from tests.support.waiting import eventually, is_listening

PROGRAM = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
KEY = "paste-a-long-random-key-here"


@contextmanager
def nginx(folder, first_port, second_port):
    """The environment that leads the app to it."""
    manual = (Path(__file__).parents[2] / "docs/servers.md").read_text(encoding="utf-8")
    site = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    authority, port = trustme.CA(), free_port("127.0.0.1")
    authority.cert_pem.write_to_path(folder / "authority.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "s.pem")
    for documented, here in {
        "10.0.0.11:11434": f"127.0.0.1:{first_port}",
        "10.0.0.12:11434": f"127.0.0.1:{second_port}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/models.example.com.pem": "s.pem",
        "/etc/ssl/private/models.example.com.key": "s.pem",
    }.items():
        assert documented in site
        site = site.replace(documented, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; pid nginx.pid; events {{}} http {{ access_log off; {scratch} {site} }}"
    )
    with subprocess.Popen([PROGRAM, "-p", folder, "-c", "nginx.conf", "-e", "log"]) as process:
        try:
            eventually(lambda: process.poll() is not None or is_listening(port))
            assert process.poll() is None, (folder / "log").read_text()
            yield {
                "OLLAMA_HOST": f"https://127.0.0.1:{port}",
                "OLLAMA_API_KEY": KEY,
                "REQUESTS_CA_BUNDLE": str(folder / "authority.pem"),
            }
        finally:
            process.terminate()
