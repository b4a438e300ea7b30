"""Typed commands such as `/table casino`, which work the same in both front ends."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from upcard_client.output.standings import party_standings
from upcard_client.output.wording import unrecognized
from upcard_client.session.client import Client
from upcard_client.session.narration import Remark, rules_words
from upcard_client.session.player_session import PlayerSession
from upcard_protocol import commands
from upcard_protocol.messages import Party
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.rules import MAX_SEATS
from upcard_protocol.text import checked_name, from_keyboard, name_key
from upcard_protocol.words import REACTIONS

_MAX_NAMED = 100
"""Where a typed name is cut off. No real name is this long, and it still fits in a frame."""

_Run = Callable[[PlayerSession, str], str | None]


class SlashCommand(NamedTuple):
    """One command. `run` takes what follows its name, and raises `ValueError` if that is wrong."""

    usage: str
    purpose: str
    run: _Run
    host_only: bool = False


def run_slash(session: PlayerSession, typed: str) -> None:
    """Carry out a line that starts with `/`. Any reply becomes the session's advice."""
    word, _, rest = from_keyboard(typed).removeprefix("/").strip().partition(" ")
    command = COMMANDS.get(word.lower() or "help")
    session.advise()
    try:
        reply = command.run(session, rest.strip()) if command else unrecognized(typed)
    except ValueError:
        assert command is not None
        reply = f"Type it as {command.usage}: {command.purpose}."
    except Refusal as refusal:
        reply = str(refusal)
    if reply:
        session.advise(reply)


def slash_help(session: PlayerSession) -> list[tuple[str, str]]:
    """The usage and purpose of each command that this person may use."""
    return [(c.usage, c.purpose) for c in COMMANDS.values() if session.hosting or not c.host_only]


def _list_commands(session: PlayerSession, _: str) -> str:
    return " ".join(usage.split()[0] for usage, _ in slash_help(session))


def _required(text: str) -> str:
    """A name that the command cannot do without."""
    if not text:
        raise ValueError("nothing was given")
    return text[:_MAX_NAMED]


def _sending(command: commands.Command) -> _Run:
    return lambda session, _: session.client.send(command)


def _mute(session: PlayerSession, name: str) -> str:
    chat = session.chat
    if name:
        return f"{name} is {'muted' if chat.toggle_mute(name) else 'no longer muted'}."
    chat.mutes_everyone = not chat.mutes_everyone
    return f"Chat is {'muted' if chat.mutes_everyone else 'on again'}."


def _react(session: PlayerSession, reaction: str) -> None:
    if reaction.lower() not in REACTIONS:
        raise ValueError("no such reaction")
    session.client.send(commands.React(reaction.lower()))


def _rename(session: PlayerSession, name: str) -> str | None:
    _required(name)
    try:
        session.client.send(commands.Rename(checked_name(name)))
    except ValueError as problem:
        return str(problem)
    return None


def _lessons(session: PlayerSession, _: str) -> str:
    settings = session.settings
    session.tip = ""
    if settings.lessons:
        settings.remember(lessons=False)
        return "Tips are off. Type /lessons to have them again."
    settings.remember(lessons=True, learned=())
    return "Tips are on, from the beginning."


def _rules(session: PlayerSession, name: str) -> str | None:
    if not name:
        return " ".join(rules_words(session.client.view))
    if session.hosting is None:
        return "Only the host can change the rules."
    session.control(commands.SetRules(session.hosting.find_rules(name)))
    return None


def _claim(usage: str, purpose: str, allow: bool) -> SlashCommand:
    return SlashCommand(usage, purpose, lambda s, n: s.answer_claim(allow, n[:_MAX_NAMED]), True)


def _sit(session: PlayerSession, number: str) -> None:
    if number and not 1 <= int(number) <= MAX_SEATS:
        raise ValueError("no such seat")
    session.client.sit(seat=int(number) if number else None)


def _unstaked(session: PlayerSession) -> Client:
    """The client, for a command that leaves the seat. It is refused while chips are at stake."""
    if session.stake_warning():
        raise Refusal(Code.NOT_ON_OFFER, "You have chips at stake. Finish this round first.")
    return session.client


def _watch(session: PlayerSession, table: str) -> None:
    _unstaked(session).send(commands.Join(table[:_MAX_NAMED] or None, watch=True))


def _follow(session: PlayerSession, _: str) -> str:
    client = _unstaked(session)
    follows = not client.follows
    client.send(commands.Join(client.view.name, watch=True, follow=follows))
    return "Following the play from table to table." if follows else "Staying at this table."


def _join_friend(session: PlayerSession, typed: str) -> None:
    name = _required(typed)

    def join(party: Party) -> None:
        for table in party.tables:
            if name_key(name) in map(name_key, table.players):
                run_slash(session, f"/table {table.name}")
                return
        session.advise(f"Nobody called {name} has a seat. /tables shows who sits where.")

    session.party.ask(join)


def _tables(session: PlayerSession, _: str) -> None:
    """The list names the people at the party's tables, so it asks who they are first."""
    session.party.ask(lambda _: session.client.send(commands.ListTables()))


def _standings(session: PlayerSession, _: str) -> None:
    session.party.ask(lambda party: session.tell(*map(Remark, party_standings(party))))


def _pick(session: PlayerSession, name: str) -> None:
    session.client.send(commands.PickChampion(_required(name)))


def _link(session: PlayerSession, _: str) -> str | None:
    if session.hosting and not session.hosting.page:
        return "This server serves no pages."
    session.control(commands.MakeLink())
    return None


def _move(text: str) -> commands.MovePlayer:
    name, table = text.rsplit(maxsplit=1)
    return commands.MovePlayer(name, table)


def _toggle(setting: str) -> _Run:
    def run(session: PlayerSession, _: str) -> str:
        value = not getattr(session.settings, setting)
        session.settings.remember(**{setting: value})
        return f"{setting.capitalize()} is {'on' if value else 'off'}."

    return run


def _clocks(text: str) -> commands.SetClocks:
    turn, *bet = text.split(maxsplit=1)
    return commands.SetClocks(int(turn), int(bet[0]) if bet else None)


def _control(usage: str, purpose: str, build: Callable[[str], commands.Control]) -> SlashCommand:
    def run(session: PlayerSession, rest: str) -> None:
        control = build(_required(rest) if " " in usage else rest)
        # Constructors check no ranges, and the server hangs up on a frame that is out of range.
        session.control(msgspec.convert(msgspec.to_builtins(control), type(control)))

    return SlashCommand(usage, purpose, run, host_only=True)


_ALL = (
    SlashCommand("/help", "list these commands", _list_commands),
    SlashCommand("/say TEXT", "chat to the table", PlayerSession.say),
    SlashCommand("/react WORD", ", ".join(REACTIONS), _react),
    SlashCommand("/mute [NAME]", "mute or unmute one person, or all chat", _mute),
    SlashCommand("/hint", "the value of each move", lambda s, _: s.coach.hint()),
    SlashCommand("/count", "the running and true count", lambda s, _: s.coach.count()),
    SlashCommand("/train", "turn training on or off", _toggle("training")),
    SlashCommand("/bell", "turn the bell on or off", _toggle("bell")),
    SlashCommand("/lessons", "turn the tips for newcomers on or off", _lessons),
    SlashCommand("/name NAME", "change your name, keeping your chips", _rename),
    SlashCommand(
        "/takeback", "take back your bet, or a choice made ahead", lambda s, _: s.take_back()
    ),
    SlashCommand("/rules [NAME|FILE]", "show the rules; the host may change them", _rules),
    SlashCommand("/out", "sit out, keeping the seat", _sending(commands.SitOut(True))),
    SlashCommand("/back", "come back", _sending(commands.SitOut(False))),
    SlashCommand("/sit [SEAT]", "sit down, or change seats", _sit),
    SlashCommand("/watch [TABLE]", "stand up to watch", _watch),
    SlashCommand("/follow", "watch the play at every table, or stop", _follow),
    SlashCommand("/standings", "everybody's place", _standings),
    SlashCommand("/pick NAME", "say who will win the tournament", _pick),
    SlashCommand("/tables", "list the tables, and who sits where", _tables),
    SlashCommand("/join NAME", "move to a friend's table", _join_friend),
    SlashCommand(
        "/table NAME", "move to another table", lambda s, t: _unstaked(s).sit(_required(t))
    ),
    SlashCommand(
        "/open PRESET", "open a new table", lambda s, p: _unstaked(s).open_table(_required(p))
    ),
    _control("/start", "deal now, however few have come", lambda _: commands.Start()),
    _control("/pause", "stop play and the clocks", lambda _: commands.Pause(True)),
    _control("/resume", "go on", lambda _: commands.Pause(False)),
    _control("/clocks TURN [BET]", "set the clocks, in seconds; 0 is none", _clocks),
    _control("/bots N", "keep 0 to 7 bots", lambda count: commands.SetBots(int(count))),
    _control(
        "/match N", "play a match of N rounds; 0 ends it", lambda n: commands.SetMatch(int(n))
    ),
    _control(
        "/tournament N",
        "play a tournament, N hands a stage; 0 ends it",
        lambda hands: commands.SetTournament(int(hands)),
    ),
    _control("/close", "end the evening; the server runs on", lambda _: commands.Close()),
    SlashCommand("/link", "the host's controls, for your phone", _link, host_only=True),
    _control("/move NAME TABLE", "seat somebody at another table", _move),
    _control("/skip NAME", "answer for somebody, and sit them out", commands.Skip),
    _control("/sitout NAME", "sit somebody out", commands.SitOutPlayer),
    _claim("/allow [NAME]", "give somebody their name on a new device", allow=True),
    _claim("/deny [NAME]", "refuse them it", allow=False),
    _control("/remove NAME", "put somebody off the server", commands.Remove),
    _control("/release NAME", "free a name whose token is lost", commands.Release),
)
COMMANDS = {command.usage.split()[0].removeprefix("/"): command for command in _ALL}
