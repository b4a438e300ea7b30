"""What a session makes of a party: being moved, finding friends, and following the play."""

from msgspec.structs import replace

from tests.client.session.scripted import BET, MOVE, Scripted, racing, record_of, view_of
from tests.client.session.test_player_session import HOSTING, seated, texts
from upcard_client.session.race import still_in
from upcard_client.session.slash import run_slash
from upcard_protocol.commands import GetParty, Join, ListTables, Pause, SetBots
from upcard_protocol.events import Announced, RoundStarted, Said
from upcard_protocol.messages import Chances, Joined, Party, PartyTable
from upcard_protocol.rules import Rules
from upcard_protocol.tournament import TournamentHand

PARTY = Party(Rules(), (PartyTable("casino", ("ada",)), PartyTable("casino-2", ("Bo", "cy"))))


def test_a_move_to_another_table_keeps_the_news_and_repeats_no_chat():
    hi, there, late = Said("bo", "hi"), Said("cy", "there"), Said("bo", "late")
    table, session = seated(chat=(hi,))
    table.show(view_of(), Announced("ada goes through."))
    for name, backlog in (("casino-2", (hi,)), ("duel", (there,)), ("casino", (hi, late))):
        table.say(Joined(name, chat=backlog))
        table.show(view_of(name=name))
    assert list(session.chat.lines) == [hi, there, late]
    assert texts(session.log) == ["ada goes through."]


def test_somebody_alone_at_a_new_table_is_told_how_to_join_a_friend_and_can():
    table, session = seated(view_of(BET, copies=2))
    assert "/tables" in session.log[-1].text and not seated()[1].log
    for name in ("lin", "bo"):
        run_slash(session, f"/join {name}")
        table.say(PARTY)
    assert [sent.table for sent in table.sent if isinstance(sent, Join)] == [None, "casino-2"]


def test_two_commands_that_wait_for_the_party_are_both_carried_out():
    table, session = seated(view_of(BET, copies=2))
    for typed in ("/standings", "/join bo"):
        run_slash(session, typed)
    table.say(PARTY, PARTY)
    assert texts(session.log).count("Nobody has played a round yet.") == 1
    assert [sent.table for sent in table.sent if isinstance(sent, Join)] == [None, "casino-2"]


def test_the_lobby_forgets_who_sat_where_once_the_other_tables_have_closed():
    table, session = seated(view_of(BET, copies=2))
    table.say(PARTY)
    table.show(view_of(BET))
    run_slash(session, "/tables")
    assert table.sent[-1] == GetParty()
    table.say(alone := replace(PARTY, tables=PARTY.tables[:1]))
    assert (table.sent[-1], session.party.latest) == (ListTables(), alone)


def test_commands_typed_while_the_link_is_down_do_not_pile_up():
    table, session = seated(view_of(BET, copies=2))
    table.cut()
    run_slash(session, "/tables")
    table.admit(view_of(BET, copies=2)).say(PARTY)
    assert ListTables() not in table.sent


def test_a_follower_still_follows_after_a_lost_link_but_not_after_sitting_down():
    table = Scripted(join=Join(watch=True, follow=True)).admit(view_of(me="bo"))
    table.cut()
    assert table.admit(view_of(me="bo")).sent[-1].follow and table.client.follows
    table.client.sit()
    assert not table.sent[-1].follow and not table.client.follows


def test_the_hosts_pause_and_bots_reach_every_copy():
    table, session = seated(view_of(copies=2), hosting=HOSTING)
    for typed in ("/pause", "/bots 2"):
        run_slash(session, typed)
    assert [(sent.control, sent.table) for sent in table.sent[-2:]] == [
        (Pause(True), None),
        (SetBots(2), None),
    ]


def test_a_host_is_told_of_guests_who_wait_at_another_table_until_none_do():
    table, session = seated(view := view_of(copies=2), hosting=HOSTING)
    waiting = Party(Rules(), (PartyTable("casino-2", ("bo",), wait_for=7),))
    for party in (waiting, PARTY, PARTY):
        table.show(view, RoundStarted(1, ("ada",)))
        table.say(party)
    assert sum("casino-2 wait for more. Type /start" in text for text in texts(session.log)) == 1
    assert table.sent.count(GetParty()) == 2


def test_a_tournaments_bet_is_never_the_usual_one_for_our_own_chips():
    raced = replace(record_of(2), tournament=TournamentHand(1, 1, 1))
    assert seated(recent=(raced,))[1].usual_bet is None


def test_chances_show_only_for_the_hand_that_they_were_worked_out_for():
    table, session = seated(view_of(MOVE, me="bo"))
    table.say(Chances("casino", 1, {"bo": 0.5}))
    assert session.party.chances == {"bo": 0.5}
    for other in ({"name": "casino-2"}, {"round": 2}):
        table.show(view_of(MOVE, me="bo", **other))
        assert session.party.chances == {}


def test_only_those_who_can_still_win_are_offered_as_champion():
    races = (racing(("bo", "cy")).race, racing(("di", "ed"), hands_left=0).race)
    party = Party(Rules(), tuple(PartyTable("casino", race=race) for race in races))
    assert [each.name for each in still_in(party)] == ["bo", "cy", "di"]
