"""Draws the panels under the felt: what has happened, and the chat."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from upcard_client.output.glyphs import wrap
from upcard_client.session.narration import Remark
from upcard_client.terminal.screen.canvas import Area, Canvas, Span, width_of
from upcard_client.terminal.screen.drawing.scene import Scene
from upcard_client.terminal.screen.keys import REACTION_KEYS, key_row, shown_reaction
from upcard_protocol.events import Said
from upcard_protocol.words import REACTIONS

_MIN_WIDTH_FOR_BOTH = 70
_MIN_HEIGHT_FOR_BOTH = 5


def draw_panels(canvas: Canvas, area: Area, scene: Scene) -> None:
    """Side by side, or else one above the other. Where only one fits, any chat comes first."""
    if area.height < 2:  # no room for a heading
        for said in list(scene.chat)[-1:]:
            row = [("strong", f"<{said.name}>"), ("chat", f" {said.text}")]
            canvas.write_spans(area.inset(), row)
        return
    has_chat = bool(scene.chat) or not scene.is_private
    if has_chat and area.width >= _MIN_WIDTH_FOR_BOTH:
        log, chat = area.columns(0, area.width // 2), area.columns(area.width // 2)
        _draw_log(canvas, log, scene)
        _draw_chat(canvas, chat.columns(1), scene)
        canvas.write_rows(chat, [[("rule", "┬")], *[[("rule", "│")]] * area.height])
    elif not scene.chat:
        _draw_log(canvas, area, scene)
    elif area.height < _MIN_HEIGHT_FOR_BOTH:
        _draw_chat(canvas, area, scene)
    else:
        latest = itertools.islice(_chat_lines(scene.chat, area.width - 2), area.height // 2)
        log_rows = area.height - 1 - len(list(latest))
        _draw_log(canvas, area.rows(0, log_rows), scene)
        _draw_chat(canvas, area.rows(log_rows), scene)


def _draw_panel(canvas: Canvas, area: Area, title: str, lines: Iterable[list[Span]]) -> None:
    """A heading, and as many of the lines as fit. They are given latest first."""
    canvas.write(area, "─" * area.width, "rule")
    canvas.write(area.columns(1), f" {title} ", "quiet")
    latest = list(itertools.islice(lines, area.height - 1))
    canvas.write_rows(area.rows(1).inset(), reversed(latest))


def _log_lines(log: Sequence[Remark], width: int, rows: int) -> Iterator[list[Span]]:
    """The log's lines, latest first. A remark that only partly fits shows its start."""
    for remark in reversed(log):
        lines = list(wrap(remark.text, width))
        if len(lines) > rows:
            lines = [*lines[: rows - 1], f"{lines[rows - 1]} …"]
        for line in reversed(lines):
            yield [(remark.tone, line)]
        if not (rows := rows - len(lines)):
            return


def _chat_lines(chat: Sequence[Said], width: int) -> Iterator[list[Span]]:
    """The name has a style of its own, so that no text can pass for another speaker."""
    for said in reversed(chat):
        name = f"<{said.name}>"
        first, *rest = wrap(f"{name} {said.text}", width)
        yield from ([("chat", line)] for line in reversed(rest))
        yield [("strong", first[: len(name)]), ("chat", first[len(name) :])]


def _draw_log(canvas: Canvas, area: Area, scene: Scene) -> None:
    _draw_panel(canvas, area, "Table", _log_lines(scene.log, area.width - 2, area.height - 1))


def _draw_chat(canvas: Canvas, area: Area, scene: Scene) -> None:
    _draw_panel(canvas, area, "Chat", _chat_lines(scene.chat, area.width - 2))
    if scene.chat:
        scroll: list[Span] = [("plain", " "), *key_row([("PgUp", "earlier")]), ("plain", " ")]
        canvas.write_spans(area.inset(), scroll, "right")
        return
    reactions: list[Span] = []
    for key, name in REACTION_KEYS.items():
        face = shown_reaction(REACTIONS[name], canvas.ascii_only)
        reactions += [("key", f"[{key}]"), ("plain", f"{face} ")]
    rows = [[("quiet", "Press t to talk, or react:")], reactions]
    if width_of(reactions) > area.width:
        rows = [[("quiet", "Press t to talk.")]]
    canvas.write_rows(area.rows(1).inset(), rows)
