"""Getting a socket to listen on, and enough file descriptors for the clients."""

import contextlib
import errno
import socket
import sys

_PORT_IN_USE = {errno.EADDRINUSE, 10048}  # the second is Windows's


class BindError(Exception):
    """The server cannot listen there. The message says what to do."""


def bind(address: str | None, port: int) -> socket.socket:
    """Listen on one address, or with None on all of them, by IPv4 and IPv6 on the same port."""
    try:
        if address is None or address.strip("[]") == "::":
            if socket.has_dualstack_ipv6():
                return socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
            return socket.create_server(("", port))
        host = address.strip("[]")
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError, UnicodeError) as error:
        if getattr(error, "errno", None) in _PORT_IN_USE:
            raise BindError(
                f"Port {port} is in use. If that is a table, `blackjack join` sits down at it.\n"
                "Otherwise choose another port with --port."
            ) from None
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise BindError(
            f"Cannot listen on {address or 'all addresses'}, port {port}: {reason}.\n"
            "Give --bind an address of this machine, and --port a number above 1023."
        ) from None


def raise_file_limit(wanted: int) -> int:
    """Allow this many open files if the system will, and return how many are allowed."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no hard limit, yet refuses more than 10,240.
    for attempt in (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), 10_240):
        if soft != resource.RLIM_INFINITY and soft < attempt:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (attempt, hard))
                soft = attempt
    return wanted if soft == resource.RLIM_INFINITY else soft
