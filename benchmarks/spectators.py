"""One table with a thousand spectators, and what spectators who never read cost."""

import asyncio
import contextlib
import time
from statistics import median

from benchmarks import crowds, report
from benchmarks.crowds import Crowd
from benchmarks.paced import paced_bots
from benchmarks.processes import Server, baseline, upcard
from benchmarks.sinks import Sink, open_sink
from benchmarks.turns import take_turns
from upcard_client.net.address import Address
from upcard_client.net.dialing import list_tables
from upcard_protocol.commands import Join

SPECTATORS = 1000
SLICES = 15
MOVES = 40
STALLED = 100
MAX_SECONDS_TO_DROP = 60


async def gather(server: Server, count: int, ours: bool) -> list[Sink]:
    at_once = asyncio.Semaphore(100)

    async def watch(number: int) -> Sink:
        async with at_once:
            if ours:
                return await open_sink(server.url, f"fan-{number}", Join(watch=True))
            return await open_sink(f"{server.url}/0")

    return await asyncio.gather(*map(watch, range(count)))


async def cost_per_spectator() -> None:
    """The cost of a frame at a watched table, less that at an unwatched one."""
    async with contextlib.AsyncExitStack() as stack:
        entrants: list[tuple[Server, Crowd]] = []
        for ours, fans in ((True, SPECTATORS), (True, 0), (False, SPECTATORS), (False, 0)):
            server = stack.enter_context(upcard(1) if ours else baseline("floor", "asyncio"))
            sinks = await gather(server, fans, ours)
            players = (crowds.bots if ours else crowds.movers)(server.url, 1)
            entrants.append((server, crowd := await stack.enter_async_context(players)))
            for sink in sinks:
                crowd.hold(sink.transport)
        frames = [c.microseconds / c.frames for c in await take_turns(entrants, SLICES, 0.3)]
    ours, floor = ((frames[n] - frames[n + 1]) / SPECTATORS for n in (0, 2))
    report.row("Upcard, per spectator and frame", f"{ours:.1f} µs")
    report.row("the floor, per spectator and frame", f"{floor:.1f} µs")
    report.ratio("Upcard ÷ the floor", ours / floor)


async def order_of_service() -> None:
    """The spectators arrive first, so serving in order of arrival would favour them."""
    players, spectators = [], []
    with upcard(1) as server:
        fans = await gather(server, SPECTATORS, ours=True)
        async with paced_bots(server.url, 1, think_seconds=0.25) as crowd:
            for fan in fans:
                crowd.hold(fan.transport)
            while len(players) < MOVES:
                crowd.moves.clear()
                while not crowd.moves:
                    crowd.check()
                    await asyncio.sleep(0.02)
                await asyncio.sleep(0.1)
                sent, seen = crowd.moves[0]
                players.append(1000 * (seen - sent))
                spectators.append(1000 * (max(fan.heard_at for fan in fans) - sent))
    for who, waits in (("player", players), ("spectator", spectators)):
        report.row(f"move to the last {who} seeing it, median", f"{median(waits):.1f} ms")


async def never_reading() -> None:
    """They go on pinging, so only their backlog can get them dropped."""
    with upcard(1) as server:
        async with crowds.bots(server.url, 1) as crowd:
            await crowd.play(1)
            before = server.kib()
            fans = await gather(server, STALLED, ours=True)
            for fan in fans:
                fan.transport.pause_reading()
            crowd.frames, give_up_at = 0, time.monotonic() + MAX_SECONDS_TO_DROP
            while (left := await watching(server)) and time.monotonic() < give_up_at:
                await crowd.play(0.1)
            growth = server.kib("VmHWM") - before
            for fan in fans:
                fan.transport.abort()
    dropped = f"{STALLED - left} dropped within {crowd.frames:,} frames"
    report.row(f"{STALLED} spectators who never read", dropped)
    report.row("the server's peak memory for each", f"{growth / STALLED:.0f} KiB")


async def watching(server: Server) -> int:
    _, lobby = await list_tables(Address.parse(server.url))
    return lobby.tables[0].watching


def main() -> None:
    report.heading("A thousand spectators")
    for measure in (cost_per_spectator, order_of_service, never_reading):
        crowds.run(measure())


if __name__ == "__main__":
    main()
