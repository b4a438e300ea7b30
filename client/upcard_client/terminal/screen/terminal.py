"""The prompt_toolkit application: shows a canvas, with a menu or a line of typing over it."""

import contextlib
import re
import time
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple, cast

from prompt_toolkit.application import Application, get_app_session
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, FilterOrBool
from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyBindings, KeyPress, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import BufferControl, FormattedTextControl, Layout, Window
from prompt_toolkit.output import ColorDepth

from upcard_client.output.glyphs import cells_in, characters, terminal_has_unicode
from upcard_client.session.settings import Settings
from upcard_client.terminal.keyboard.input import ESCAPE, Keyboard
from upcard_client.terminal.keyboard.layouts import latin_keys
from upcard_client.terminal.keyboard.strays import StrayKeys
from upcard_client.terminal.screen.canvas import Area, Canvas
from upcard_client.terminal.screen.keys import LEAVE_KEYS, QUIT_KEY, key_row
from upcard_client.terminal.screen.menu import Menu
from upcard_client.terminal.screen.surface import Surface
from upcard_client.terminal.screen.theme import STYLE, STYLE_WITHOUT_COLOUR
from upcard_protocol.text import printable

_SCROLL_KEYS = ("up", "down", "pageup", "pagedown", "tab")
_NAMED_KEYS = {key: key for key in ("enter", "backspace", "left", "right", QUIT_KEY, *_SCROLL_KEYS)}
_NAMED_KEYS |= {"c-j": "enter", "c-d": QUIT_KEY}
_KEYS_IN_A_ROW = re.compile(r"[\r\n]*([\d.,-]*|(.)\2*)[\r\n]*")
"""What a quick typist sends in one read: a number, or a key that is held down."""
_MAX_LETTERS_AT_ONCE = 3
"""More than these in one read were not typed as keys."""
PASTE_GAP_SECONDS = 0.012
"""What follows a line or a paste sooner than this is more of the paste. It is timed by
`perf_counter`, since on Windows before Python 3.13 `monotonic` ticks only every 16 ms."""
_MIN_ROOM = 12


class Prompt(NamedTuple):
    """What a line is being typed for."""

    words: str
    on_line: Callable[[str], object]
    on_key: Callable[[str], object] | None = None
    """Gets the keys that do not edit: Tab, and those that scroll."""
    ends_on: Collection[str] = ()


class Terminal:
    """Keys go to the line being typed if there is one, or to the open menu, or else to `press`.

    Not every terminal marks a paste, so text that arrives all at once counts as one too. It goes
    to the line being typed or to `on_paste`, and never to `press`, unless it starts with one of
    `line_keys`, which open a line.
    """

    def __init__(
        self,
        settings: Settings,
        draw: Callable[[Canvas], None],
        press: Callable[[str], None],
        *,
        on_drawn: Callable[[], None] = lambda: None,
        on_paste: Callable[[str], object] = lambda _text: None,
        line_keys: str = "",
    ) -> None:
        self.menu: Menu | None = None
        self.strays = StrayKeys()
        self._settings = settings
        self._draw, self._press, self._on_paste = draw, press, on_paste
        self._line_keys = set(line_keys)
        self._has_unicode = terminal_has_unicode()
        self._prompt: Prompt | None = None
        self._pasting_until = 0.0
        self._buffer = Buffer(multiline=False)
        self._table_window = Window(FormattedTextControl(focusable=True))
        surface = Surface(self._paint, [self._table_window, Window(BufferControl(self._buffer))])
        self._keyboard = Keyboard(get_app_session().input)
        no_colour = ColorDepth.from_env() is ColorDepth.MONOCHROME
        self._app: Application[None] = Application(
            Layout(surface, self._table_window),
            key_bindings=self._bindings(),
            style=STYLE_WITHOUT_COLOUR if no_colour else STYLE,
            color_depth=ColorDepth.DEFAULT if no_colour else None,
            include_default_pygments_style=False,
            full_screen=True,
            max_render_postpone_time=0,
            after_render=lambda _: on_drawn(),
            input=cast(Input, self._keyboard),
        )
        self._app.ttimeoutlen = 0.05  # or a lone Escape waits to become part of a sequence

    @property
    def is_covered(self) -> bool:
        """Whether a menu or a line of typing has the keyboard."""
        return self.menu is not None or self._prompt is not None

    @property
    def came_with_others(self) -> bool:
        """Whether the latest key arrived with others, as in a short paste: `ok`, `12:30`."""
        return not _KEYS_IN_A_ROW.fullmatch(self._keyboard.burst)

    @property
    def typed(self) -> str | None:
        """The line so far, if one is being typed."""
        return self._buffer.text if self._prompt else None

    @property
    def area(self) -> Area:
        size = self._app.output.get_size()
        return Area(0, 0, size.columns, size.rows)

    async def run(self) -> None:
        """Take over the terminal until `close`. It is restored however this ends."""
        with self._keyboard.resuming(self._draw_afresh):
            await self._app.run_async(handle_sigint=False, set_exception_handler=False)

    def close(self) -> None:
        if self._app.is_running and not self._app.is_done:
            self._app.exit()

    def redraw(self) -> None:
        """Draw again soon."""
        self._app.invalidate()

    def ring(self) -> None:
        self._app.output.bell()

    def show(self, menu: Menu | None) -> None:
        """Open this menu, or with None close the one that is open."""
        self.menu = menu

    def read_line(
        self,
        prompt: str,
        on_line: Callable[[str], object],
        text: str = "",
        *,
        on_key: Callable[[str], object] | None = None,
        under: Menu | None = None,
        ends_on: Collection[str] = (),
    ) -> None:
        """Let the player type a line, with a menu left open `under` it. Escape drops the line.

        A key that it `ends_on` does as Enter does, and then goes to `on_key`.
        """
        self.menu, self._prompt = under, Prompt(prompt, on_line, on_key, ends_on)
        self.retype(text)
        self._app.layout.focus(self._buffer)

    def retype(self, text: str) -> None:
        self._buffer.reset()
        self._buffer.insert_text(text)

    def _paint(self, width: int, height: int) -> Canvas:
        canvas = Canvas(width, height, self._settings.ascii or not self._has_unicode)
        with self._ending_on_fault():
            self._draw(canvas)
            if self.menu:
                self.menu.draw_box(canvas)
            if self._prompt:
                draw_line(canvas, self._prompt, self._buffer.document)
        return canvas

    @contextlib.contextmanager
    def _ending_on_fault(self) -> Iterator[None]:
        """Make `run` raise any exception in the block. prompt_toolkit would only log it."""
        try:
            yield
        except Exception as error:
            if self._app.is_running and not self._app.is_done:
                self._app.exit(exception=error)

    def _draw_afresh(self) -> None:
        if self._app.is_running:
            self._app.renderer.clear()
            self.redraw()

    def _key(self, key: str, event: KeyPressEvent) -> None:
        """A key, while no line is being typed."""
        self.strays.pressed(key)
        is_long = sum(map(str.isalpha, self._keyboard.burst)) > _MAX_LETTERS_AT_ONCE
        is_text = is_long and self.came_with_others and (self.menu or key not in self._line_keys)
        follows_a_paste = time.perf_counter() < self._pasting_until and key != "/"
        if (len(key) == 1 or key == "enter") and (is_text or follows_a_paste):
            rest = event.key_processor.empty_queue()
            self._paste(event.data + "".join(press.data for press in rest))
        elif (menu := self.menu) is None:
            self._press(key)
        elif self.strays.is_double:
            return
        elif not menu.press(key, self.area) and (key in LEAVE_KEYS or menu.chosen is None):
            self.menu = None  # any key closes a menu that is only there to be read

    def _paste(self, text: str) -> None:
        text = " ".join(text.split())
        if self._prompt:
            self._buffer.insert_text(text)
        else:
            self._pasting_until = time.perf_counter() + PASTE_GAP_SECONDS
            if text and not self.menu:
                self._on_paste(text)

    def _escape(self, event: KeyPressEvent) -> None:
        with_alt = event.data.removeprefix(ESCAPE)
        if self._prompt and not with_alt:
            self._end_line(accept=False)
        elif self._prompt:
            edit = {"b": Keys.ControlLeft, "f": Keys.ControlRight, "\x7f": Keys.ControlW}
            if with_alt in edit:
                event.key_processor.feed(KeyPress(edit[with_alt]), first=True)
        elif not with_alt:
            self._key("escape", event)
        elif self.menu:
            # Escape and the next key, in a hurry, look the same as Alt with that key.
            self.menu = None
            event.key_processor.feed(KeyPress(with_alt), first=True)

    def _enter(self, event: KeyPressEvent) -> None:
        """Enter ends a line, unless it is a line break in the midst of a paste."""
        rest = "".join(press.data for press in event.key_processor.input_queue).strip()
        if rest and not (rest.startswith("/") and self._buffer.text.startswith("/")):
            if not self._buffer.document.text_before_cursor.endswith(" "):
                self._buffer.insert_text(" ")
        else:
            self._end_line(accept=True)
            self._pasting_until = time.perf_counter() + PASTE_GAP_SECONDS

    def _end_line(self, accept: bool) -> None:
        prompt, self._prompt = self._prompt, None
        self.strays.pressed("enter" if accept else "escape")
        self._app.layout.focus(self._table_window)
        if accept and prompt:
            prompt.on_line(self._buffer.text.strip())

    def _bindings(self) -> KeyBindings:
        bindings, typing = KeyBindings(), Condition(lambda: self._prompt is not None)

        def bind(key: str, act: Callable[[KeyPressEvent], object], when: FilterOrBool) -> None:
            @bindings.add(key, filter=when, eager=key != Keys.Any)
            def _(event: KeyPressEvent) -> None:
                with self._ending_on_fault():
                    act(event)

        def letter(event: KeyPressEvent) -> None:
            if len(event.data) != 1 or not event.data.isprintable():
                return
            key = latin_keys(event.data)
            if self._prompt is None:
                self._key(key, event)
            elif key in self._prompt.ends_on:
                pass_to_prompt(key, event)
            else:
                self._buffer.insert_text(event.data)

        def pass_to_prompt(key: str, _event: KeyPressEvent) -> None:
            if (prompt := self._prompt) and prompt.on_key:
                if key in prompt.ends_on:
                    self._end_line(accept=True)
                prompt.on_key(key)

        in_a_field = Condition(lambda: bool(self._prompt and self._prompt.ends_on))
        bind(Keys.Any, letter, ~typing | in_a_field)
        for sent, key in _NAMED_KEYS.items():
            bind(sent, partial(self._key, key), ~typing)
        for key in _SCROLL_KEYS:
            bind(key, partial(pass_to_prompt, key), typing)
        bind("enter", self._enter, typing)
        bind("c-j", self._enter, typing)
        bind(QUIT_KEY, lambda _: self._end_line(accept=False), typing)
        bind("escape", self._escape, True)
        bind(Keys.BracketedPaste, lambda event: self._paste(event.data), True)
        bind("c-l", lambda _: self._draw_afresh(), True)
        bind("c-z", lambda event: event.app.suspend_to_background(), True)
        return bindings


def draw_line(canvas: Canvas, prompt: Prompt, typed: Document) -> None:
    """The prompt and the text, scrolled so that the cursor shows."""
    row = canvas.area.row(-1)
    canvas.fill(row, "bar")
    words = f" {prompt.words} "
    if cells_in(words) > row.width - _MIN_ROOM:
        canvas.fill(canvas.area.row(-2), "bar")
        canvas.write(canvas.area.row(-2), words, "key")
        words = " "
    canvas.write(row, words, "key")
    field = row.columns(cells_in(words))
    before, used = "", 0
    for character, cells in reversed(list(characters(printable(typed.text_before_cursor)))):
        if used + cells >= field.width - 1:
            break
        before, used = character + before, used + cells
    canvas.write(field, before + typed.text_after_cursor)
    if not typed.text and field.width > 2 * _MIN_ROOM:
        canvas.write_spans(field.inset(), key_row([("Esc", "cancel")]), "right")
    canvas.cursor = (field.x + used, row.y)
