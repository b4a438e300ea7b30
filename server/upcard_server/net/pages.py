"""A file for a browser, and the HTTP response that carries it."""

import functools
import gzip
import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; connect-src 'self'"
)
_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))")


@dataclass(frozen=True)
class Page:
    """One file, held in memory."""

    content_type: str
    body: bytes

    @functools.cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.body, mtime=0)

    @functools.cached_property
    def tag(self) -> str:
        """Its `ETag`, which is weak because both encodings share it."""
        return f'W/"{hashlib.sha256(self.body).hexdigest()[:16]}"'


def page_response(page: Page, request: Request, own_hosts: Iterable[str]) -> Response:
    """The page, or a 304 if the browser has it. The page may open sockets to `own_hosts`."""
    # Before 15.4, Safari does not count a websocket as 'self'. A policy cannot name an IPv6 host.
    sockets = [f"ws://{host} wss://{host}" for host in dict.fromkeys(own_hosts) if "[" not in host]
    headers = {
        "Content-Security-Policy": " ".join([_POLICY, *sockets]),
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "same-origin",
        "Cache-Control": "no-cache",
        "ETag": page.tag,
        "Vary": "Accept-Encoding",
    }
    if page.tag in header(request, "If-None-Match"):
        return _response(HTTPStatus.NOT_MODIFIED, headers, b"")
    body = page.body
    if _ACCEPTS_GZIP.search(header(request, "Accept-Encoding")):
        body, headers["Content-Encoding"] = page.gzipped, "gzip"
    headers |= {"Content-Type": page.content_type, "Content-Length": str(len(body))}
    return _response(HTTPStatus.OK, headers, body)


def text_response(status: HTTPStatus, text: str, headers: dict[str, str] | None = None) -> Response:
    body = f"{text}\n".encode()
    described = {"Content-Type": "text/plain; charset=utf-8", "Content-Length": str(len(body))}
    return _response(status, described | (headers or {}), body)


def _response(status: HTTPStatus, headers: dict[str, str], body: bytes) -> Response:
    always = {"Connection": "close", "X-Content-Type-Options": "nosniff"}
    return Response(status.value, status.phrase, Headers(always | headers), body)


def header(request: Request, name: str) -> str:
    """All of a request's headers of this name, as one."""
    return ",".join(request.headers.get_all(name))
