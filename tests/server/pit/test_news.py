"""What a follower is told between two reports of a party."""

from upcard_protocol.messages import Party
from upcard_protocol.rules import PRESETS
from upcard_protocol.view import MatchView, Standing
from upcard_server.pit.report import news_between


def _party(played, match_leader):
    match = MatchView(rounds=3, played=played, standings=(Standing(1, match_leader, 10),))
    return Party(PRESETS["casino"], tables=(), evening=(Standing(1, "ada", 50),), match=match)


def test_the_evenings_leader_does_not_take_the_lead_because_a_match_ends():
    assert news_between(_party(1, "cy"), _party(2, "bo")) == ("bo takes the lead, with +10.",)
    assert news_between(_party(2, "bo"), _party(3, "bo")) == ()
