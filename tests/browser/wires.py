"""Stands between a page and its server, to lose frames or to put in others."""

import asyncio
import json


class Wire:
    def __init__(self):
        self.sent = []
        """Every command that the page has sent, lost or not."""
        self.sockets = []
        self.refusing = False
        """While set, a new socket is closed at once."""
        self._dead = []
        self._answers_pings = False

    def go_dead(self):
        """Pass nothing more on the sockets now open, and close neither end, as a locked phone."""
        self._dead, self._answers_pings = list(self.sockets), False

    def take_over(self):
        """Let the page hear only what is injected. Its pings are answered, or it would redial."""
        self._dead, self._answers_pings = list(self.sockets), True

    def inject(self, **message):
        self.sockets[-1].send(json.dumps(message))

    def forge(self, **command):
        """Send the server a command that the page has not."""
        self._server.send(json.dumps(command))

    def sent_of(self, kind):
        return [command for command in self.sent if command["type"] == kind]

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                await asyncio.sleep(0.02)

    def connect(self, socket):
        if self.refusing:
            self._closing = asyncio.ensure_future(socket.close())
            return
        self._server = server = socket.connect_to_server()
        self.sockets.append(socket)

        def up(frame):
            self.sent.append(json.loads(frame))
            if socket not in self._dead:
                server.send(frame)
            elif self._answers_pings and self.sent[-1]["type"] == "ping":
                socket.send(json.dumps({"type": "pong"}))

        socket.on_message(up)
        server.on_message(lambda frame: socket in self._dead or socket.send(frame))
        server.on_close(lambda *_: socket in self._dead or asyncio.ensure_future(socket.close()))


async def tapped(page):
    wire = Wire()
    await page.route_web_socket("**", lambda socket: wire.connect(socket))
    return wire
