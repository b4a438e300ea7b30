"""What a person is shown and may do, whichever front end draws it."""

from random import Random

import pytest
from msgspec.structs import replace

from tests.client.session.scripted import BET, MOVE, Scripted, racing, record_of, view_of
from tests.server.table.room import Room
from upcard_client.host.own_seat import find_rules
from upcard_client.session.invitation import GuestAddress, Invitation
from upcard_client.session.player_session import Hosting, PlayerSession
from upcard_client.session.questions import choices, number_from
from upcard_client.session.slash import COMMANDS, run_slash
from upcard_client.storage.preferences import Preferences
from upcard_client.study.review.table_coach import TableCoach
from upcard_client.terminal.player.leaving import leaving_words
from upcard_protocol import commands
from upcard_protocol.codec import MAX_COMMAND_BYTES, decode_command, encode
from upcard_protocol.events import Announced, Reacted, Renamed, RoundEnded, Said, Shuffled
from upcard_protocol.hands import Hand
from upcard_protocol.messages import Claim, Claims, Notice, Refused, Welcome
from upcard_protocol.rules import PRESETS, Rules
from upcard_protocol.text import MAX_CHAT_LENGTH
from upcard_protocol.view import Ending, Question, SeatView, Standing

HOSTING = Hosting("key", find_rules, Invitation([GuestAddress("blackjack join here", None)], ""))


def seated(view=None, hosting=None, settings=None, **joined):
    table = Scripted()
    session = PlayerSession(
        table.client, settings or Preferences(lessons=False), TableCoach(), hosting
    )
    table.on_update = session.absorb
    return table.admit(view or view_of(BET), **joined), session


def texts(remarks):
    return [remark.text for remark in remarks]


def test_a_question_is_cued_once_and_its_number_may_come_again_at_another_table():
    table, session = seated(view_of(MOVE))
    assert session.take_cue() and session.take_cue() is None
    session.answer("stand")
    table.show(view_of(MOVE, name="classic"))
    assert session.take_cue() and session.answer("stand")


def test_a_hint_lasts_only_as_long_as_its_question():
    table, session = seated(view_of(MOVE))
    assert not session.coach.is_wanted
    session.coach.hint()
    session.coach.jobs.popleft().done(["Hit."])
    assert texts(session.advice) == ["Hit."] and session.coach.is_wanted
    table.show(view_of(replace(MOVE, id=3)))
    assert session.advice == ()


@pytest.mark.parametrize("rules", [Rules(game="pontoon"), Rules(unknown=("side_bets",))])
def test_the_coach_is_silent_on_rules_that_it_does_not_know_and_says_why(rules):
    _, session = seated(view_of(MOVE, rules=rules), settings=Preferences(training=True))
    for ask in (session.coach.hint, session.coach.count):
        ask()
        assert "know" in session.advice[0].text
    session.answer("stand")
    assert not session.coach.jobs


def test_the_coach_is_silent_on_a_move_that_it_does_not_know():
    question = replace(MOVE, options=(*MOVE.options, "swap"))
    _, session = seated(view_of(question), settings=Preferences(training=True))
    session.coach.hint()
    assert "these moves" in session.advice[0].text
    assert session.answer("swap") and not session.coach.jobs


@pytest.mark.parametrize(
    "rules",
    [
        {"starting_chips": 30, "resplit_aces": True, "double": "9-11"},
        {"hole_card": False, "early_surrender": "ten", "hit_split_aces": True, "charlie": 5},
        {"betting": False},
    ],
)
def test_the_coach_knows_every_question_that_our_own_table_asks(rules):
    room, rng = Room("ada", **rules), Random(1)
    table, session = seated()
    for _ in range(400):
        table.show(room.table.view())
        question = table.client.question
        session.coach.hint()
        assert session.coach.jobs.pop()
        liked = [option for option in question.options if option in ("split", "yes")]
        room.answer("ada", rng.choice(liked or question.options or [5]))


def test_a_notice_does_not_hide_an_announcement_in_the_same_words():
    table, session = seated()
    table.say(Notice("Paused."))
    table.show(view_of(), Announced("Paused."))
    assert texts(session.log) == ["Paused.", "Paused."]


def test_chat_is_kept_apart_from_the_log_and_a_reconnect_adds_only_what_was_missed():
    hi, again, missed = Said("bo", "hi"), Said("bo", "again"), Said("cy", "missed")
    table, session = seated(chat=(hi,))
    table.show(view_of(), again, hi)
    assert not session.log
    table.cut()
    table.admit(view_of(), chat=(again, hi, missed))
    assert list(session.chat.lines) == [hi, again, hi, missed]


def test_muting_follows_a_new_name_and_covers_reactions():
    table, session = seated()
    run_slash(session, "/mute BO")
    claps = [Reacted(name, "clap", "👏") for name in ("cy", "di")]
    table.show(view_of(), Renamed("bo", "cy"), Said("cy", "still here"), *claps)
    chat = session.chat
    assert not chat.lines and not chat.reaction_of("cy", 0)
    assert (chat.reaction_of("di", 3.9), chat.reaction_of("di", 4)) == ("👏", "")


def test_lessons_come_a_line_at_a_time_and_once_even_across_sessions():
    table, session = seated(settings=Preferences())
    taught = []
    for question, cards, choice in [(BET, "", 10), (MOVE, "AS 6H", "hit")]:
        table.show(view_of(question, cards))
        session.take_cue()
        taught.append(session.tip)
        session.answer(choice)
    table.show(view_of(replace(MOVE, id=3), "AS 6H"))
    for _ in range(4):
        session.teach_next()
        taught.append(session.tip)
    won = SeatView(1, "ada", hands=(Hand(outcome="win"),))
    table.show(view_of(seats=(won,)), RoundEnded(record_of(1)))
    beginnings = [lesson.split()[0] for lesson in (*taught, session.tip)]
    assert beginnings == ["Get", "Hit", "Stand", "Soft", "Number", "Double", "The"]
    assert sum("/lessons" in text for text in texts(session.log)) == 1

    _, later = seated(view_of(MOVE, "AS 6H"), settings=Preferences.load())
    assert later.take_cue() and later.tip.startswith("Surrender")


def test_lessons_are_turned_off_for_good_with_one_command():
    _, session = seated(settings=Preferences())
    session.take_cue()
    run_slash(session, "/lessons")
    _, later = seated(view_of(MOVE), settings=Preferences.load())
    later.take_cue()
    assert (session.tip, later.tip) == ("", "")


def test_a_new_name_is_remembered_once_the_server_has_taken_it():
    table, session = seated()
    run_slash(session, "/name  Ada   L ")
    assert (table.sent[-1], Preferences.load().name) == (commands.Rename("Ada L"), None)
    table.say(Welcome("Ada L"))
    table.show(view_of(me="Ada L"), Renamed("ada", "Ada L"))
    assert Preferences.load().name == "Ada L"


def test_a_host_hears_of_each_claim_once_and_answers_the_oldest():
    table, session = seated(hosting=HOSTING)
    bo, cy = Claim("bo", "192.0.2.1"), Claim("cy", "192.0.2.2", connected=True)
    told = []
    session.on_told = lambda _event, remarks: told.extend(texts(remarks))
    table.say(Claims((bo,)), Claims((bo, cy)))
    assert len(told) == 2 and "cy is still connected" in told[1]
    run_slash(session, "/allow")
    assert table.sent[-1].control == commands.AnswerClaim("bo", allow=True)
    table.cut()
    assert table.admit(view_of()).sent[-1].control == commands.ListClaims()


@pytest.mark.parametrize(
    ("typed", "control"),
    [
        ("/skip bo", commands.Skip("bo")),
        ("/sitout bo", commands.SitOutPlayer("bo")),
        ("/deny bo", commands.AnswerClaim("bo", allow=False)),
        ("/rules European", commands.SetRules(PRESETS["european"])),
    ],
)
def test_the_hosts_controls_are_for_the_host_alone(typed, control):
    (hosts, host), (guests, guest) = seated(hosting=HOSTING), seated()
    for session in (host, guest):
        run_slash(session, typed)
    assert hosts.sent[-1] == commands.Admin("key", control, "casino")
    assert isinstance(guests.sent[-1], commands.Join) and "Only the host" in guest.advice[0].text


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("/", "/takeback"),
        ("/rules", "This table: the rules."),
        ("/rules missing.toml", "Cannot read missing.toml"),
        ("/name a\x1bb", "control or invisible"),
        ("/react shrug", "clap, laugh"),
        ("/allow", "Nobody is asking"),
    ],
)
def test_a_command_that_cannot_be_sent_says_why(typed, reply):
    table, session = seated(hosting=HOSTING)
    table.sent.clear()
    run_slash(session, typed)
    assert reply in session.advice[0].text and not table.sent


def test_no_command_sends_a_frame_that_the_server_would_hang_up_on():
    table, session = seated(hosting=HOSTING)
    for word in COMMANDS:
        for rest in ("", "-1", "9" * 30, "😀" * 4000, "a\x00b", "\ud83d"):
            run_slash(session, f"/{word} {rest}")
    for frame in map(encode, table.sent):
        assert len(frame) <= MAX_COMMAND_BYTES and decode_command(frame)


def test_a_bet_that_is_down_can_be_taken_back():
    table, session = seated(view_of(seats=(SeatView(1, "ada", 990, bet=10),)))
    run_slash(session, "/takeback")
    assert table.sent[-1] == commands.TakeBackBet()


def test_the_leaving_words_go_by_the_standings_and_bots_take_no_place():
    standings = (Standing(1, "bo", 50), Standing(2, "ada", -1), Standing(3, "R", 99, robot=True))
    _, session = seated(view_of(standings=standings))
    assert leaving_words(session, None).startswith("You leave 2nd of 2, 1 chip down.")
    alone = Ending((Standing(1, "ada", 7.5),))
    assert leaving_words(session, alone).startswith("You finish 7.5 chips up.")


def test_every_option_gets_a_key_of_its_own():
    options = ("swap", "stand", "fold", "flip", "quit")
    assert [choice.key for choice in choices(Question(1, "new", options))] == list("1sf23")


@pytest.mark.parametrize(
    ("typed", "number"),
    [("\uff12\uff15", 25), ("٢٥", 25), (" -5 ", -5), ("5²", None), ("2.5", None), ("", None)],
)
def test_a_number_may_be_typed_in_any_script(typed, number):
    assert number_from(typed) == number


def test_the_last_bet_is_recalled_on_rejoining_but_not_for_a_script():
    doubled = record_of(7)
    (seat,) = doubled.seats
    seat = replace(seat, moves=("double",), hands=(replace(seat.hands[0], bet=150),))
    recent = (record_of(6), replace(doubled, seats=(seat,)))
    assert seated(recent=recent)[1].usual_bet == 75
    table = Scripted()
    script = PlayerSession(table.client, Preferences(), TableCoach(), recalls_bet=False)
    table.on_update = script.absorb
    table.admit(view_of(BET), recent=recent)
    assert script.usual_bet is None


def test_a_bet_from_before_a_window_closed_in_mid_round_is_the_last_bet():
    table, session = seated(view_of(MOVE))
    table.show(view_of(BET), RoundEnded(record_of(1)))
    assert session.usual_bet == 10


@pytest.mark.parametrize(("rounds", "words"), [(1, "every round."), (6, "every 6 rounds.")])
def test_a_shuffle_says_how_often_it_comes(rounds, words):
    view = view_of(BET, rules=Rules(shuffle_every=rounds))
    table, session = seated(view)
    table.show(view, Shuffled("rounds"))
    assert session.log[-1].text == f"It is shuffled {words}"


def test_somebody_whose_seat_goes_to_the_queue_is_told_how_to_play_again():
    room = Room("ada", seats=1)
    room.send("ada", commands.SitOut(True))
    room.join("bob")
    table, session = seated(room.view)
    earlier = len(room.told(object))
    room.wait(60)
    table.show(room.view, *room.told(object)[earlier:])
    assert session.log[-1].text.startswith("bob has your seat now. Your chips are kept: type /sit")


def test_somebody_whom_the_host_skips_is_not_said_to_have_run_out_of_time():
    room = Room("ada bob", "T T 9 8 7 T")
    room.bet()
    table, session = seated(room.view)
    earlier = len(room.told(object))
    room.control(commands.Skip("ada"))
    table.show(room.view, *room.told(object)[earlier:])
    assert "You got skipped and stood" in [remark.text for remark in session.log]


@pytest.mark.parametrize(
    ("changes", "most", "usual"),
    [
        ({}, 500, 500),
        ({"rules": Rules(bet_seconds=5)}, 500, 500),
        ({}, 100, None),
        ({"rules": Rules(max_bet=5000)}, 500, None),
        ({"name": "casino-2"}, 500, 500),
        ({"name": "chips", "rules": PRESETS["chips"]}, 500, None),
        ({"tournament": racing()}, 500, None),
    ],
    ids=["the same", "new clocks", "fewer chips", "new limits", "a copy", "another game", "a race"],
)
def test_the_last_bet_is_offered_again_only_where_it_means_the_same(changes, most, usual):
    table, session = seated()
    session.answer(500)
    table.show(view_of(replace(BET, id=9, most=most), **changes))
    assert session.usual_bet == usual


def test_chat_that_is_too_fast_or_too_long_is_kept_for_sending_again():
    table, session = seated()
    for line in ("one", "two", "three"):
        run_slash(session, f"/say {line}")
    table.say(*[Refused("limit", "Too fast.")] * 2)
    table.show(view_of(), Said("ada", "one"))
    assert texts(session.advice)[-1].endswith(": two three")
    for line in ("/say", f"/say {'x' * MAX_CHAT_LENGTH} and more", "/say"):
        run_slash(session, line)
    assert [say.text for say in table.sent[-3:]] == ["two three", "x" * MAX_CHAT_LENGTH, "and more"]
