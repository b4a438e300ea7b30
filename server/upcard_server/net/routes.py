"""Answers each HTTP request: with a page, with a refusal, or by letting a websocket open."""

import logging
from http import HTTPStatus
from urllib.parse import urlsplit

from websockets.http11 import Request, Response

from upcard_protocol import JSON_SUBPROTOCOL, SUBPROTOCOL
from upcard_server.hub.hub import Hub
from upcard_server.net.pages import header, page_response, text_response
from upcard_server.net.site import Site
from upcard_server.net.socket_link import SocketLink

log = logging.getLogger(__name__)

_NOT_OUR_NAME = (
    "This table is not served under that name. Use the address on the host's screen, "
    "or have the host add this one with --public-url."
)


def answer(request: Request, link: SocketLink, site: Site, hub: Hub) -> Response | None:
    """The response, or None to go on with the websocket's handshake."""
    response = _answer(request, link, site, hub)
    if response and request.method == "HEAD":
        response.body = b""
    return response


def _answer(request: Request, link: SocketLink, site: Site, hub: Hub) -> Response | None:
    asked = request.path.partition("?")[0]
    path = site.own_path(asked)
    if path == "/healthz":
        if hub.outbox.stalled:
            return text_response(HTTPStatus.SERVICE_UNAVAILABLE, "cannot save")
        return text_response(HTTPStatus.OK, "ok")
    wants_page = bool(site.pages) and "websocket" not in header(request, "Upgrade").lower()
    # Programs send no origin, and may use any name for us. A page's socket always sends one.
    if (wants_page or "Origin" in request.headers) and not _is_from_us(request, link, site):
        log.info("refused %s: another site's name or origin; see --public-url", link.address)
        return text_response(HTTPStatus.FORBIDDEN, _NOT_OUR_NAME)
    if not wants_page:
        return _unknown_version(request)
    if refusal := link.refusal:
        return text_response(HTTPStatus.TOO_MANY_REQUESTS, str(refusal))
    if request.method not in ("GET", "HEAD"):
        return text_response(HTTPStatus.METHOD_NOT_ALLOWED, "Use GET.", {"Allow": "GET, HEAD"})
    if page := site.pages.get(path):
        public = [urlsplit(url).netloc for url in site.public_urls]
        return page_response(page(), request, [*request.headers.get_all("Host"), *public])
    return _redirect_or_not_found(asked, path, site)


def _is_from_us(request: Request, link: SocketLink, site: Site) -> bool:
    hosts, origins = request.headers.get_all("Host"), request.headers.get_all("Origin")
    return (
        len(hosts) == 1
        and site.is_own_host(hosts[0], link.reached)
        and all(site.is_own_origin(origin, link.reached) for origin in origins)
    )


def _unknown_version(request: Request) -> Response | None:
    offered = header(request, "Sec-WebSocket-Protocol").split(",")
    if any(name.strip() in (SUBPROTOCOL, JSON_SUBPROTOCOL) for name in offered):
        return None
    text = (
        f"This is an Upcard server. It speaks {SUBPROTOCOL} and {JSON_SUBPROTOCOL}. "
        "Join with Upcard 1.1 or later, or open this address in a browser. "
        f"A client of your own should offer {SUBPROTOCOL}."
    )
    return text_response(HTTPStatus.UPGRADE_REQUIRED, text)


def _redirect_or_not_found(asked: str, path: str, site: Site) -> Response:
    """Correct a slash or a capital. Links are relative, so the page must be at its own URL."""
    meant = path.lower().removesuffix("/")
    if not path and asked:
        better = f"./{asked.rpartition('/')[2]}/"
    elif meant in site.pages and meant[1:].isalpha():
        better = f"..{meant}" if path.endswith("/") else f".{meant}"
    else:
        return text_response(HTTPStatus.NOT_FOUND, "There is no such page. Try / or /tv.")
    return text_response(HTTPStatus.TEMPORARY_REDIRECT, better, {"Location": better})
