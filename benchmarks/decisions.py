"""Server CPU for each bet or move at 50 full tables, beside bare websockets and python-socketio."""

import contextlib

from benchmarks import crowds, report
from benchmarks.peers import PeerError, python_with
from benchmarks.processes import baseline, upcard
from benchmarks.turns import take_turns

TABLES = 50
SLICES = 20
SOCKET_IO = ("python-socketio==5.20.0", "aiohttp", "uvloop")


async def measure(peer: str | None) -> None:
    async with contextlib.AsyncExitStack() as stack:
        server = stack.enter_context(upcard(TABLES))
        entrants = [(server, await stack.enter_async_context(crowds.bots(server.url, TABLES)))]
        baselines = [baseline("floor", "asyncio"), baseline("floor", "uvloop")]
        for other in [*baselines, *([baseline("socket_io", python=peer)] if peer else [])]:
            server = stack.enter_context(other)
            movers = crowds.movers(server.url, TABLES, socket_io=other not in baselines)
            entrants.append((server, await stack.enter_async_context(movers)))
        ours, floor, fast_floor, *socket_io = await take_turns(entrants, SLICES)

    report.row("Upcard, per decision", f"{ours.per_decision:.0f} µs")
    report.row("decisions that share a frame", f"{ours.decisions / ours.frames:.2f}")
    report.row("Upcard, per frame", f"{ours.microseconds / ours.frames:.0f} µs")
    report.row("the floor, per move", f"{floor.per_decision:.0f} µs")
    report.row("the floor on uvloop, per move", f"{fast_floor.per_decision:.0f} µs")
    for cost in socket_io:
        report.row("python-socketio, per move", f"{cost.per_decision:.0f} µs")
    report.ratio("Upcard ÷ the floor", ours.per_decision / floor.per_decision)
    report.ratio("Upcard ÷ the floor on uvloop", ours.per_decision / fast_floor.per_decision)
    for cost in socket_io:
        report.ratio("Upcard ÷ python-socketio", ours.per_decision / cost.per_decision)


def main() -> None:
    report.heading("A decision")
    try:
        peer = python_with(*SOCKET_IO)
    except PeerError as error:
        peer = None
        report.row("python-socketio", f"not measured: {error}")
    crowds.run(measure(peer))


if __name__ == "__main__":
    main()
