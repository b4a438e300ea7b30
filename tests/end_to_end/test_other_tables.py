"""Chips belong to a table's name: a host is told so, and can carry them over."""

import contextlib
import re
from types import SimpleNamespace

from tests.end_to_end.driving import finish_round, read_until, seated, until
from tests.processes import blackjack, serving
from upcard_client.cli.options import gather
from upcard_client.cli.serve import serve
from upcard_client.host.network import open_to_guests
from upcard_client.host.options import ServerOptions, TableOptions


@contextlib.asynccontextmanager
async def serving_here(*arguments):
    """What `serve` runs, with the warning that it would give."""
    fixed = ("--bind", "127.0.0.1", "--port", 0, "--pace", "instant")
    given = serve.make_context("serve", [*map(str, (*fixed, *arguments))]).params
    options = gather(TableOptions, given), gather(ServerOptions, given)
    async with open_to_guests(*options) as (running, _):
        yield SimpleNamespace(url=running.local_address.url, warning=running.warning)


async def test_new_rules_are_called_another_table_and_the_advice_carries_the_chips(tmp_path):
    friday = tmp_path / "friday.toml"
    friday.write_text("betting = true\ndecks = 2\nstarting_chips = 777\n")
    async with serving_here("--rules", "casino") as server:
        async with seated(server) as ada:
            chips = (await finish_round(ada)).seats[0].chips
        assert server.warning is None

    told = blackjack("host", "--bind", "127.0.0.1", "--port", 0, "--rules", friday).stdout
    assert "friday is another table than casino, so everyone starts on 777 chips" in told
    advice = re.search(r"--table-name \S+", told)[0].split()

    async with serving_here("--rules", friday, *advice) as server:
        async with seated(server) as ada:
            await until(ada, lambda: ada.question)
            assert (ada.view.rules.decks, ada.seat.chips) == (2, chips)
        assert server.warning is None
    async with serving_here("--rules", friday, "--rules", "casino") as server:
        async with seated(server) as ada:
            await finish_round(ada)
        assert server.warning is None
    async with serving_here("--rules", "casino") as server:
        assert server.warning is None
    with serving("--rules", "european") as server:
        assert read_until(server.stderr, r"european is another table than \w+,").endswith("friday,")
