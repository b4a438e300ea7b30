"""Line mode through a pipe: its fixed formats, and what it makes of what is typed."""

import asyncio

import pytest

from tests.client.cli.invoking import in_process
from tests.client.relay import relaying
from tests.end_to_end.driving import read_until, type_line
from tests.processes import records, started
from upcard_client.testing import serve
from upcard_protocol.codec import encode
from upcard_protocol.commands import SitOut


def play(*arguments, typed=()):
    result = in_process("play", *arguments, typed=typed)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_a_classic_round_from_welcome_to_statistics():
    talk = play("--cards", "KH 9C 3S 6D TS", "--rounds", 1, typed=["x\x1b[2J", "d", " STAY "])

    assert talk.startswith("Welcome to Blackjack!\nKeyboard actions:\n")
    assert "practice table" in talk
    assert talk[talk.index(":deal:>") :].splitlines() == [
        ":deal:> [:showing [9 :of clubs]]",
        ":stat:> [:wins 0.00 % :losses 0.00 % :pushes 0.00 %]",
        ":play:> [[k :of hearts] [3 :of spades]]",
        ": 01 :> x?[2J",
        "Sorry, unrecognized command: x?[2J",
        ": 01 :> d",
        "You cannot double now. You may hit or stand.",
        ": 01 :> STAY",
        ":WIN :> Score: 13 vs. Dealer: 25 (bust)",
        "          w/Dealer hand: [[9 :of clubs] [6 :of diamonds] [10 :of spades]]",
        "Final Statistics",
        ":WIN :> Overall: 1",
        "          Percent: 100.00 %",
        ":LOSE:> Overall: 0",
        "          Percent: 0.00 %",
        ":PUSH:> Overall: 0",
        "          Percent: 0.00 %",
    ]


def test_classic_shuffles_before_rounds_7_and_13_and_json_keeps_the_talk_apart():
    result = in_process("play", "--seed", 3, "--rounds", 14, "--json", typed="s" * 14)

    rounds = records(result.stdout)
    assert [record["round"] for record in rounds] == list(range(1, 15))
    assert [record["round"] for record in rounds if record["shuffled"]] == [7, 13]
    assert result.stderr.count(":info:> Shuffling deck.\n") == 2


def test_the_round_record_has_every_promised_field():
    arguments = ("--rules", "casino", "--cards", "AS TS KD 7D", "--name", "ada", "--rounds", 1)
    [record] = records(play(*arguments, "--json", typed=["5"]))

    hand = {"cards": ["AS", "KD"], "total": 21, "bet": 5, "outcome": "blackjack"}
    seat = {"seat": 1, "name": "ada", "moves": [], "insurance": 0, "net": 7.5, "chips": 1007.5}
    dealer = {"cards": ["TS", "7D"], "total": 17}
    table = {"table": "casino", "round": 1, "shuffled": False, "dealer": dealer}
    assert table.items() <= record.items()
    assert seat.items() <= record["seats"][0].items()
    assert hand.items() <= record["seats"][0]["hands"][0].items()


def test_each_bad_bet_gets_its_own_reason_and_an_empty_line_repeats_the_last():
    bad = ["", "0", "-5", "abc", "2.5", "101", "9" * 5000]
    cards = "T T T 9 Q Q Q 9"
    talk = play("--rules", "chips", "--cards", cards, typed=[*bad, "7", "s", "", "s"])

    for reason in ("no last bet", "more than 0", "not a whole number: 2.5", "only 100 chips"):
        assert reason in talk
    assert ":chip:> 20 beats 19: +7. You have 114 chips." in talk


def test_a_rebuy_restores_the_chips_and_declining_one_leaves():
    typed = ["100", "s", "YES", "100", "s", "n", "unread"]
    talk = play("--rules", "chips", "--cards", "T T 8 9 T T 8 9", typed=typed)

    assert talk.count("You are out of chips. Rebuy for 100?") == 2
    assert "unread" not in talk and "Net for this sitting: -200 chips." in talk


def test_large_amounts_are_written_out_in_full(tmp_path):
    (rules := tmp_path / "high.toml").write_text("starting_chips = 9000000\nmax_bet = 0")
    talk = play("--rules", rules, "--cards", "T A 9 K", typed=["2469135", "y"])
    assert "Insurance, for 1234567.5 chips?" in talk and "insurance: +2469135." in talk


def test_quitting_counts_only_the_finished_rounds():
    talk = play("--cards", "T T 8 8 T T 2 9", typed=["s", "Q"])
    assert talk.endswith(":PUSH:> Overall: 1\n          Percent: 100.00 %\n")


def test_the_coach_hints_counts_corrects_and_quizzes(charts):
    cards = "T 6 6 T 9" + " T T T 9" * 4
    typed = ["10", "/hint", "/count", "h", *["", "s"] * 3, "-9", "q"]
    talk = play("--rules", "casino", "--train", "--cards", cards, typed=typed)

    assert "Best: stand. Let the weak dealer risk the bust. A hit busts 61% of the time." in talk
    assert "Running count +1, true count +0.2, 309 cards unseen." in talk
    assert "You hit 10 6 against 6; standing is better by 0.3 of a bet." in talk
    assert "What is the running count? -9\n:info:> Right! Running count -9" in talk
    assert "You followed the chart in 3 of 4 decisions (75%)" in talk


def test_training_against_a_plan_follows_its_count_and_its_bets(tmp_path, charts):
    (plan := tmp_path / "zen.toml").write_text('count = "zen"\n[bets]\n0 = 2')
    table = ("--rules", "casino", "--cards", "T 6 6 T 9")
    talk = play(*table, "--against", plan, typed=["5", "/count", "s", "q"])

    assert "You bet 5; your plan bets 10." in talk and "Running count +2 (zen)" in talk
    assert "You followed your plan in 1 of 2 decisions" in talk


def test_a_table_can_turn_the_coach_off(tmp_path):
    (rules := tmp_path / "quiet.toml").write_text("coach = false")
    typed = ["10", "/hint", "/count", "h"]
    talk = play("--rules", rules, "--train", "--cards", "T 6 6 T 9", typed=typed)

    assert talk.count("The coach is turned off at this table.") == 2
    assert "Best" not in talk and "Coach" not in talk


def test_wrong_commands_say_how_to_type_them_and_cost_nothing():
    typed = ["/nope", "/sit 9", "/bots 99", "/clocks", "/table", "?", "s"]
    talk = play("--cards", "T T T 9", "--rounds", 1, typed=typed)

    assert "Sorry, unrecognized command: /nope" in talk
    assert talk.count("Type it as /") == 4
    assert "/mute [NAME]" in talk and ":WIN :> Score: 20 vs. Dealer: 19" in talk


def test_a_match_ends_on_its_standings():
    typed = ["s", "s", "n"]
    talk = play("--cards", "T T T 9 Q Q Q 9", "--match", 2, "--name", "ada", typed=typed)
    assert "After 1 of 2: 1. ada: +1" in talk
    assert ":info:> The match is over.\n:info:> 1. ada: +2\n" in talk
    assert "\n:ask :> Play a rematch? (y/n) n\nFinal Statistics\n" in talk


async def test_coming_back_is_offered_again_if_the_link_lost_the_request():
    def lose_the_first_return(frame):
        if frame == encode(SitOut(False)) and relay.calls == 1:
            return relay.cut()
        return frame

    def sit_out_and_return():
        with started("join", relay.address) as ada:
            for prompt, line in ((":bet :>", "/out"), ("sitting out", ""), ("Reconnected", "")):
                read_until(ada.stdout, prompt)
                type_line(ada, line)
            ada.stdin.close()
            return read_until(ada.stdout, "You came back")

    with serve("casino") as server:
        async with relaying(server.port, up=lose_the_first_return) as relay:
            talk = await asyncio.to_thread(sit_out_and_return)
    assert "Press Enter to come back" in talk and "econnected" not in talk


def test_a_guest_hears_chat_until_muting_it():
    def hear(process, text):
        heard = ""
        while text not in heard:
            heard += (line := process.stdout.readline())
            assert line, heard
        return heard

    def tell(process, line):
        print(line, file=process.stdin, flush=True)

    with (
        serve("casino") as server,
        started("join", server.url, "--name", "ada") as ada,
    ):
        hear(ada, "You sat down")
        with started("join", server.url, "--name", "bo") as bo:
            tell(bo, "/say hit \x1b[31mme")
            hear(ada, ":chat:> <bo> hit ?[31mme")
            tell(ada, "/mute BO")
            hear(ada, "BO is muted.")
            tell(bo, "/say unheard\nq")
            assert "unheard" not in hear(ada, "bo left the seat")


@pytest.mark.parametrize(
    ("seed", "typed", "last_turn", "ending"),
    [
        (0, "hit", 2, "The dealer wins (21)."),
        (1, "hit hit", 3, "The dealer went BUST (24). You win (20)!"),
        (2, "hit hit stand stand hit", 5, "You went BUST (24)! The dealer wins (20)."),
        (5, "hit hit hit", 3, "You win! (21)"),
    ],
)
def test_the_duel_ends_as_a_class_expects(seed, typed, last_turn, ending):
    talk = play("--rules", "duel", "--seed", seed, typed=typed.split())

    assert talk.endswith(f"\n{ending}\n")
    assert f"\n\n{'-' * 13}\nTurn {last_turn}\n{'-' * 13}\n" in talk
    assert f"Turn {last_turn + 1}" not in talk


@pytest.mark.parametrize(
    ("seed", "ending"),
    [
        (0, "The dealer can only STAND (18)."),
        (1, "The dealer went BUST (24)."),
        (4, "The dealer wins (21)."),
    ],
)
def test_the_duels_dealer_plays_alone(seed, ending):
    assert play("--rules", "duel", "--dealer-only", "--seed", seed).endswith(f"\n{ending}\n")


@pytest.mark.parametrize("command", ["/watch", "/table casino", "/open chips"])
def test_a_hand_with_chips_at_stake_is_not_given_up_by_moving(command):
    talk = play("--rules", "casino", "--cards", "T 7 2 T 9", typed=["10", command, "h"])
    assert "Finish this round first." in talk and "Score: 21 vs. Dealer: 17" in talk


def test_a_table_name_that_is_not_text_is_refused():
    result = in_process("play", "--table", "\udcff")
    assert result.returncode == 2 and "no table has such a name" in result.stderr


def test_early_surrender_is_asked_and_told_like_any_other_question(tmp_path):
    (rules := tmp_path / "early.toml").write_text('early_surrender = "any"')
    greek_y, full_width_20 = "\u03c5", "\uff12\uff10"
    talk = play("--rules", rules, "--cards", "T A 6 K", typed=[full_width_20, "н", greek_y])

    assert "[[10 :of spades] [6 :of spades]]\n:ask :> Give up half your bet now" in talk
    assert "typing Cyrillic letters" in talk and ":chip:> Surrendered: -10." in talk
