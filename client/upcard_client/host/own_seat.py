"""Seats a host at their own server, which stops when they leave."""

from upcard_client.host.server import RunningServer
from upcard_client.net.dialing import trusting
from upcard_client.session.invitation import Invitation
from upcard_client.session.player_session import Hosting
from upcard_client.storage.rule_files import load_rules
from upcard_client.terminal.player.front_end import connect_as, console_for, run_front_end
from upcard_client.terminal.player.options import PlayerOptions, preferences_for
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.rule_checks import RulesError
from upcard_protocol.rules import Rules

_HOST_HAS_LEFT = "The host has left and closed the table."
_PRIVATE_TOKEN = "the player at this machine"
"""A private table has a new password at each start, so its token need not be a secret."""


async def sit_at(
    running: RunningServer, player: PlayerOptions, invitation: Invitation | None
) -> None:
    """Play until the host leaves, then stop the server. `invitation` is None at a private table."""
    preferences, hub = preferences_for(player), running.server.hub
    key = hub.config.admin_key
    hosting = Hosting(key, find_rules, invitation, running.count_guests, running.warning)

    console, parting = console_for(player), "again"
    while parting == "again":
        async with connect_as(
            player,
            preferences,
            running.local_address,
            password=hub.config.password,
            token=None if invitation else _PRIVATE_TOKEN,
            tls=trusting(player.tls_ca, check_hostname=False),
        ) as driver:
            if player.name:
                preferences.remember(name=player.name)
            parting = await run_front_end(driver, player, preferences, console, hosting)
            if parting == "left":
                await running.server.stop(_HOST_HAS_LEFT, close_tables=True)
            elif parting == "interrupted":  # the evening goes on at the next start
                await running.server.stop()


def find_rules(name_or_file: str) -> Rules:
    """The rules that a host names at the table. Raises `Refusal`, which the table can show."""
    try:
        return load_rules(name_or_file).rules
    except RulesError as problem:
        raise Refusal(Code.NOT_FOUND, " ".join(str(problem).split())) from None
