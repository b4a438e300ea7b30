"""Servers that a browser reaches by name."""

import contextlib

from tests.browser.browsers import HOST
from tests.processes import started
from tests.proxy import free_port
from upcard_client.testing import serve


def serving_pages(rules, port=None, **options):
    """`serve`, whose `page` is at a name that is not this machine's own."""
    port = port or free_port()
    return serve(rules, port=port, public_url=f"http://{HOST}:{port}/", **options)


@contextlib.contextmanager
def hosting_pages(*arguments):
    """A real `host`, whose player answers from `stdin`, and closes the table at its end."""
    port = free_port()
    page = f"http://{HOST}:{port}/"
    listening = ("--bind", "127.0.0.1", "--port", port, "--public-url", page)
    with started("host", *listening, *arguments) as host:
        assert host.stdout.readline(), host.stderr.read()
        host.page, host.url = page, f"ws://127.0.0.1:{port}"
        yield host
