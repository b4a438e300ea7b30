"""Gives the server the page's files, and the names under which to serve them."""

import functools
import socket
from collections.abc import Callable
from pathlib import Path

import msgspec

from upcard_client.host.addresses import machine_name
from upcard_client.host.options import ServerOptions
from upcard_client.output.qr import qr_svg
from upcard_client.session.invitation import Invitation
from upcard_server.net.pages import Page
from upcard_server.net.site import Site

WEB_FOLDER = Path(__file__).parent.parent / "web"

_DOCUMENTS = {"/index.html": "/", "/tv.html": "/tv"}
_HTML = "text/html; charset=utf-8"
# Not from `mimetypes`: on Windows it asks the registry, which often calls JavaScript plain text.
_CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


def site_for(options: ServerOptions, invitation: Invitation) -> Site:
    """What browsers are offered. The files are read now, so no request ever touches the disk."""
    pages: dict[str, Callable[[], Page]] = {}
    if not options.no_web:
        for file in WEB_FOLDER.rglob("*"):
            path = f"/{file.relative_to(WEB_FOLDER).as_posix()}"
            if path in _DOCUMENTS:
                pages[_DOCUMENTS[path]] = _always(Page(_HTML, file.read_bytes()))
            elif file.suffix in _CONTENT_TYPES and "/." not in path and file.is_file():
                pages[path] = _always(Page(_CONTENT_TYPES[file.suffix], file.read_bytes()))
        pages["/invitation.json"] = lambda: _invitation_page(invitation.chosen.url)
        pages["/qr.svg"] = lambda: _qr_page(invitation.chosen.url)
    names = (socket.gethostname(), machine_name(), f"{machine_name()}.local")
    public_urls = tuple(address.page_url for address in options.public_urls)
    proxies = frozenset(options.trusted_proxies)
    return Site(pages, frozenset(map(str.lower, names)), public_urls, proxies)


def _always(page: Page) -> Callable[[], Page]:
    return lambda: page


@functools.lru_cache(maxsize=1)
def _invitation_page(url: str) -> Page:
    return Page("application/json", msgspec.json.encode({"url": url}))


@functools.lru_cache(maxsize=1)
def _qr_page(url: str) -> Page:
    return Page(_CONTENT_TYPES[".svg"], qr_svg(url))
