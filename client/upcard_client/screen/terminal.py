"""The prompt_toolkit application: shows a canvas, with a menu or a line of typing over it."""

import asyncio
import contextlib
import gc
from collections.abc import Callable, Iterator

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import (
    BufferControl,
    ConditionalContainer,
    Float,
    FloatContainer,
    Layout,
    Window,
)
from prompt_toolkit.layout.processors import BeforeInput

from upcard_client.glyphs import terminal_has_unicode
from upcard_client.preferences import Preferences
from upcard_client.screen.canvas import Canvas
from upcard_client.screen.menu import Menu
from upcard_client.screen.surface import Surface
from upcard_client.screen.theme import STYLE

QUIT_KEY = "c-c"
_NAMED_KEYS = ("enter", "escape", "backspace", "up", "down", "left", "right", QUIT_KEY)


class Terminal:
    """Keys go to the line being typed, else to the open menu, and only else to `press`."""

    def __init__(
        self, preferences: Preferences, draw: Callable[[Canvas], None], press: Callable[[str], None]
    ) -> None:
        self.menu: Menu | None = None
        self.shown = asyncio.Event()
        """Set once the first screen has been drawn."""
        self._preferences = preferences
        self._draw = draw
        self._press = press
        self._has_unicode = terminal_has_unicode()
        self._prompt = ""
        self._on_line: Callable[[str], object] | None = None
        self._buffer = Buffer(multiline=False)
        self._surface = Surface(self._paint)
        typing = Condition(lambda: self._on_line is not None)
        prompt = BeforeInput(lambda: [("class:key", f" {self._prompt} ")])
        line = Window(BufferControl(self._buffer, [prompt]), height=1, style="class:bar")
        over = Float(ConditionalContainer(line, typing), bottom=0, left=0, right=0, height=1)
        self._app: Application[None] = Application(
            Layout(FloatContainer(self._surface, [over]), self._surface.focus_target),
            key_bindings=self._bindings(typing),
            style=STYLE,
            include_default_pygments_style=False,
            full_screen=True,
            max_render_postpone_time=0,
            after_render=lambda _: self.shown.set(),
        )
        self._app.ttimeoutlen = 0.05  # or a lone Escape waits to become part of a sequence

    @property
    def is_covered(self) -> bool:
        """Whether a menu or a line of typing has the keyboard."""
        return self.menu is not None or self._on_line is not None

    async def run(self) -> None:
        """Take over the terminal until `close`. It is restored however this ends."""
        # A full collection, if it searched every imported module, would delay a key.
        gc.freeze()
        await self._app.run_async(handle_sigint=False, set_exception_handler=False)

    def close(self) -> None:
        """End `run`."""
        if self._app.is_running and not self._app.is_done:
            self._app.exit()

    def redraw(self) -> None:
        """Draw again soon."""
        self._app.invalidate()

    def ring(self) -> None:
        """Sound the bell."""
        self._app.output.bell()

    def read_line(self, prompt: str, on_line: Callable[[str], object], text: str = "") -> None:
        """Let the player type a line. Escape drops it."""
        self.menu, self._prompt, self._on_line = None, prompt, on_line
        self._buffer.reset()
        self._buffer.insert_text(text)
        self._app.layout.focus(self._buffer)

    def _paint(self, width: int, height: int) -> Canvas:
        canvas = Canvas(width, height, self._preferences.ascii or not self._has_unicode)
        with self._ending_on_fault():
            self._draw(canvas)
            if self.menu:
                self.menu.draw_box(canvas)
        return canvas

    @contextlib.contextmanager
    def _ending_on_fault(self) -> Iterator[None]:
        """Have `run` raise a fault, which the library would otherwise log and play on from."""
        try:
            yield
        except Exception as error:
            if self._app.is_running and not self._app.is_done:
                self._app.exit(exception=error)

    def _end_line(self, accept: bool) -> None:
        on_line, self._on_line = self._on_line, None
        self._app.layout.focus(self._surface.focus_target)
        if accept and on_line:
            on_line(self._buffer.text.strip())

    def _dispatch(self, key: str) -> None:
        with self._ending_on_fault():
            if (menu := self.menu) is None:
                self._press(key)
            elif not menu.press(key) and (key in ("escape", "q", QUIT_KEY) or menu.is_notice):
                self.menu = None

    def _bindings(self, typing: Condition) -> KeyBindings:
        bindings = KeyBindings()

        def named(key: str) -> Callable[[KeyPressEvent], None]:
            return lambda _event: self._dispatch(key)

        for key in _NAMED_KEYS:
            bindings.add(key, filter=~typing, eager=True)(named(key))
        bindings.add("c-j", filter=~typing)(named("enter"))
        bindings.add("c-d", filter=~typing)(named(QUIT_KEY))
        bindings.add("c-l")(lambda event: event.app.renderer.clear())

        @bindings.add(Keys.Any, filter=~typing)
        def _(event: KeyPressEvent) -> None:
            if len(event.data) == 1 and event.data.isprintable():
                self._dispatch(event.data.lower())

        @bindings.add(Keys.BracketedPaste)
        def _(event: KeyPressEvent) -> None:
            if typing():
                self._buffer.insert_text(" ".join(event.data.split()))

        for key in ("escape", QUIT_KEY):
            bindings.add(key, filter=typing, eager=True)(lambda _: self._end_line(accept=False))
        bindings.add("enter", filter=typing)(lambda _: self._end_line(accept=True))
        return bindings
