"""python-socketio on aiohttp and uvloop: after each move, a fixed state to the mover's room.

The state is one ready-made string, which is the cheapest thing that Socket.IO can send.
"""

import socket

import socketio
import uvloop
from aiohttp import web

STATE = "x" * 600

server = socketio.AsyncServer(async_mode="aiohttp", async_handlers=False, ping_interval=3600)
table_of: dict[str, str] = {}


@server.event
async def connect(sid: str, _environ: dict, auth: dict) -> None:
    table_of[sid] = auth["table"]
    await server.enter_room(sid, auth["table"])


@server.event
async def move(sid: str, _move: str) -> None:
    await server.emit("state", STATE, room=table_of[sid])


if __name__ == "__main__":
    app = web.Application()
    server.attach(app)
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"ws://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    web.run_app(app, sock=listener, print=None, access_log=None, loop=uvloop.new_event_loop())
