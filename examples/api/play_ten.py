"""Plays ten rounds through the async API: python examples/api/play_ten.py [ADDRESS]"""

import asyncio
import sys

from upcard_client import TableError, connect


def choose(kind, me):
    if kind == "bet":
        return me.rules.min_bet
    if kind == "move":
        return "hit" if me.total < 17 and "hit" in me.moves else "stand"
    return "no" if kind == "insurance" else "yes"  # to a rebuy or a rematch


async def main(address):
    async with connect(address, rounds=10) as table:
        async for _state in table:
            for record in table.records:
                hand = record.seat_of(table.name).hands[0]
                print(f"Round {record.round}: {hand.outcome}, with {hand.total}")
            if table.question:
                await table.answer(choose(table.question.kind, table.me))


if __name__ == "__main__":
    try:
        asyncio.run(main(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1"))
    except TableError as error:
        sys.exit(str(error))
