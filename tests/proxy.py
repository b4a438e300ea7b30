"""A real nginx on loopback, which serves a table under a path as docs/hosting.md says to."""

import contextlib
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

PATH = "/blackjack/"
_MANUAL = Path(__file__).parent.parent / "docs" / "hosting.md"
_AROUND = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    server {{
        {listen}
        {location}
    }}
}}
"""


def free_port():
    """The proxy's port is chosen first, since the server needs it for `--public-url`."""
    with socket.create_server(("127.0.0.1", 0)) as sock:
        return sock.getsockname()[1]


@contextlib.contextmanager
def nginx(folder, port, server_port, certificate=None, key=None):
    """Pass `PATH` at `port` on to the server, by the manual's own `location` block."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if program is None:
        pytest.skip("this needs nginx: apt-get install nginx")
    location = re.search(r"```nginx\n(.*?)```", _MANUAL.read_text("utf-8"), re.DOTALL)[1]
    listen = f"listen 127.0.0.1:{port};"
    if certificate:
        listen = f"{listen[:-1]} ssl; ssl_certificate {certificate}; ssl_certificate_key {key};"
    location = location.replace("127.0.0.1:2121", f"127.0.0.1:{server_port}")
    (folder / "nginx.conf").write_text(_AROUND.format(listen=listen, location=location))
    command = [program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            # It writes this file once it is listening.
            while not (folder / "nginx.pid").exists():
                assert process.poll() is None, "nginx did not start"
                time.sleep(0.01)
            yield
        finally:
            process.terminate()
