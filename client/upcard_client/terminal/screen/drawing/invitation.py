"""Draws how guests reach the host: a QR code, and the address in words."""

from upcard_client.output.glyphs import wrap
from upcard_client.output.qr import qr_modules, qr_rows
from upcard_client.session.invitation import Invitation, host_link_words
from upcard_client.terminal.screen.canvas import Area, Canvas, Span, first_that_fits, width_of
from upcard_client.terminal.screen.keys import key_row

_MIN_TEXT_WIDTH = 24
_WIDEST = 130
_MIN_CODE_ROWS = 17
"""The smallest QR code's height. Checking it first saves importing the slow QR library."""


def draw_invitation(
    canvas: Canvas, area: Area, invitation: Invitation, warning: str | None
) -> Area:
    """The code with the words beside it. Returns the room that is left below the words."""
    address, area = invitation.chosen, area.centred(_WIDEST)
    room = area.columns(_MIN_TEXT_WIDTH)
    code = _biggest_code(address.url, room, canvas.ascii_only) if address.url else []
    if code:
        area = area.rows((area.height - len(code)) // 3)
        canvas.write_rows(area.columns(1), code)
        area = area.columns(width_of(code[0]) + 2)
    area = area.inset() if area.width > 30 else area
    words: list[Span] = []
    if address.url:
        words += [("key", "Scan to play, or open" if code else "In a browser, open")]
        words += [("strong", address.url), ("quiet", f"For a TV: {address.tv_url}")]
        if not code:
            words.append(("quiet", "A larger window shows a QR code."))
    words += [("plain", f"Guests type: {address.command}")]
    words.append(("notice", warning) if warning else ("quiet", invitation.advice))
    lines = [[(style, line)] for style, text in words for line in _wrapped(text, area.width)]
    if len(addresses := invitation.addresses) > 1:
        place = f"{address.label}, {addresses.index(address) + 1} of {len(addresses)}"
        words_for_tab = first_that_fits(area.width - 6, f"another address ({place})", place)
        lines.insert(0, key_row([("Tab", words_for_tab)]))
    canvas.write_rows(area, lines)
    return area.rows(len(lines) + 1)


def draw_host_link(canvas: Canvas, url: str, seconds: int) -> None:
    """The code for the host's own phone, which takes the whole screen."""
    area = canvas.area
    canvas.fill(area, "panel")
    code = _biggest_code(url, area.columns(_MIN_TEXT_WIDTH), canvas.ascii_only)
    area = area.rows(max(area.height - max(len(code), 12), 0) // 2).centred(_WIDEST)
    canvas.write_rows(area.columns(1), code)
    area = area.columns(width_of(code[0]) + 2 if code else 0).inset()
    words = [("key", "Host from your phone"), ("strong", url), ("plain", host_link_words(seconds))]
    if not code:
        words.append(("quiet", "A larger window shows a QR code."))
    lines = [[(style, line)] for style, text in words for line in (*wrap(text, area.width, ""), "")]
    canvas.write_rows(area, [*lines, key_row([("Esc", "back")])])


def draw_in_corner(canvas: Canvas, area: Area, invitation: Invitation) -> int:
    """The code, if a big screen has room to keep it on show. Returns the columns used."""
    url = invitation.chosen.url
    if not url or area.height < _MIN_CODE_ROWS:
        return 0
    code = _biggest_code(url, area, canvas.ascii_only)
    canvas.write_rows(area, code, "right")
    return width_of(code[0]) if code else 0


def _wrapped(text: str, width: int) -> list[str]:
    """A line that is too long breaks after its label, so that what follows can be copied."""
    label, colon, rest = text.partition(": ")
    parts = [label + colon.strip(), rest] if colon and len(rest) <= width < len(text) else [text]
    return [line for part in parts for line in wrap(part, width, "")]


def _biggest_code(url: str, room: Area, ascii_only: bool) -> list[list[Span]]:
    """The QR code at two cells to a square, or two squares to a cell; empty if neither fits."""
    modules = qr_modules(url)
    if len(modules) <= min(room.height, room.width // 2):
        squares = {True: ("qr.dark", "##" if ascii_only else "██"), False: ("qr", "  ")}
        return [[squares[dark] for dark in row] for row in modules]
    if len(modules) <= min(2 * room.height, room.width) and not ascii_only:
        return [[("qr", row)] for row in qr_rows(url)]
    return []
