"""The order of play at a table: bets, the round, its result, and a match's podium."""

from msgspec.structs import replace

from upcard_protocol.chips import to_chips
from upcard_protocol.events import Answered, Event, MatchEnded, MatchStarted, PlayerChanged
from upcard_protocol.refusals import checked_bet
from upcard_protocol.view import YES_OR_NO, Phase
from upcard_server.game.chance import Chance
from upcard_server.game.round import Ask, Entry, Round
from upcard_server.table.bank import Bank
from upcard_server.table.dealer import Dealer
from upcard_server.table.match import Match
from upcard_server.table.questions import Questions
from upcard_server.table.saved import SavedTable
from upcard_server.table.seating import Player, Seating
from upcard_server.table.settings import Pacing

TIMEOUTS_BEFORE_SITTING_OUT = 2
ROBOTS_ONLY_ROUND_SECONDS = 0.05
"""The least time between rounds that no person plays, so that bots alone cannot spin."""
SECONDS_TO_GO = 1
"""Time for the last person to disconnect, before the bots are dealt a round for them to watch."""

_BET = Ask("bet")


class Flow:
    """A table's state, and `step`, which takes it from one phase to the next."""

    def __init__(self, name: str, saved: SavedTable, pacing: Pacing, chance: Chance) -> None:
        snapshot = saved.snapshot
        self.events: list[Event] = []
        self.configured = snapshot.configured
        self.setup = snapshot.setup
        self.pacing = pacing
        self.dealer = Dealer(name, snapshot, chance, self.events)
        self.bank = Bank(saved.accounts, snapshot.house)
        self.seating = Seating(snapshot.players, self.events)
        self.questions = Questions(snapshot.questions_asked)
        self.match = snapshot.match
        self.phase: Phase = "playing" if self.dealer.live_round else "waiting"
        if self.match and self.match.podium_due:
            self.phase = "result"
        people = any(not player.robot for player in snapshot.players)
        interrupted = snapshot.round or (people and snapshot.rounds_played)
        self.wait_for = 0 if interrupted else pacing.wait_for
        self.resume_at = 0.0
        """The end of the pause that lets people take in the last step."""
        self._rematch_votes: dict[str, bool] = {}

    def arrange(self) -> None:
        """Bring the seats up to date, as far as the round on the table allows."""
        shown = self.dealer.round
        in_round = shown.boxes if shown and self.phase in ("playing", "result") else ()
        self.seating.arrange(self.dealer.rules.seats, self.setup.robots, in_round)
        for player in self.seating.seated:
            self.bank.open(player.name, self.dealer.rules)
        for name, question in list(self.questions.open.items()):
            asked = self.seating.players.get(name)
            if asked is None or not (asked.in_play or question.is_turn):
                del self.questions.open[name]

    def step(self, now: float) -> bool:
        """Take the next step that needs no answer. False if there is none."""
        if live := self.dealer.live_round:
            return self._play(live, now)
        if self.phase == "result":
            return self._clear_result(now)
        if self.phase == "podium":
            return self._settle_rematch()
        return self._prepare_round(now)

    def answer(self, player: Player, choice: str | int, timed_out: bool = False) -> None:
        """Carry out the answer to a player's open question, and close the question."""
        name, rules = player.name, self.dealer.rules
        kind = self.questions.open[name].kind
        if live := self.dealer.live_round:
            live.answer(player.seat, str(choice))
        elif kind == "rematch":
            self._rematch_votes[name] = choice != "no"
        elif timed_out:
            player.bet = 0
        elif kind == "bet":
            player.bet = checked_bet(choice, rules, to_chips(self.bank.accounts[name].chips))
        elif kind == "rebuy" and choice == "yes":
            self.bank.rebuy(name, rules)
            if self.match:
                self.match.scores[name].rebuys += 1
        elif kind == "rebuy":
            player.leaving = True
        player.timeouts = player.timeouts + self.questions.had_full_time(name) if timed_out else 0
        del self.questions.open[name]
        self.events.append(Answered(player.seat, name, kind, choice, timed_out))
        if player.timeouts >= TIMEOUTS_BEFORE_SITTING_OUT and not player.sitting_out:
            player.sitting_out = True
            self.events.append(PlayerChanged(name, "sat_out", player.seat))
        if player.leaving:
            self.arrange()

    def start_over(self) -> None:
        """Give back the bets for a round that has not been dealt, and close every question."""
        for player in self.seating.players.values():
            player.bet = None
        self.questions.open.clear()
        self.questions.reset_clock()
        self.phase = "waiting"

    def adopt_rules(self) -> None:
        """Between rounds, take up rules that were changed meanwhile, with a new shoe."""
        if self.setup.rules != self.dealer.rules:
            self.dealer.rules, self.dealer.round = self.setup.rules, None
            self.dealer.shuffle("rules")
            self.start_over()
        self.arrange()

    def end_match(self) -> None:
        """Between rounds, put any match away and give back the chips that it set aside."""
        if self.match:
            self._return_set_aside(self.match)
            self.match = None

    @property
    def seats_awaited(self) -> int:
        """How many seats must be taken before the first deal; 0 once they are."""
        wanted = min(self.wait_for, self.dealer.rules.seats)
        return wanted if len(self.seating.seated) < wanted else 0

    def _pause(self, beat: str, now: float) -> None:
        self.resume_at = now + self.pacing.pause_after(beat)

    def _prepare_round(self, now: float) -> bool:
        playing = [player for player in self.seating.seated if player.in_play]
        if not playing or self.seats_awaited:
            self.start_over()
            return False
        self._open_match()
        undecided = [p for p in playing if p.bet is None and p.name not in self.questions.open]
        if undecided and (reason := self.dealer.game.shuffle_due(len(playing))):
            if not any(player.bet and not player.robot for player in playing):
                self.dealer.shuffle(reason)
                self._pause("shuffle", now)
                return True
            # People have bet on this shoe, and it is too low for more: latecomers wait.
            for player in undecided:
                player.bet = 0
            return True
        for player in undecided:
            self._enter_match(player.name)
        if self.dealer.rules.betting:
            return self._take_bets(playing, undecided)
        self._deal(playing)
        return True

    def _take_bets(self, playing: list[Player], undecided: list[Player]) -> bool:
        self.phase = "betting"
        for player in undecided:
            can_bet = self.bank.can_bet(player.name, self.dealer.rules)
            self.questions.ask(player.name, _BET if can_bet else Ask("rebuy", YES_OR_NO))
        if self.questions.open:
            return bool(undecided)
        if bettors := [player for player in playing if player.bet]:
            self._deal(bettors)
        else:
            self.start_over()
        return True

    def _deal(self, players: list[Player]) -> None:
        betting = self.dealer.rules.betting
        entries = []
        for player in players:
            account = self.bank.accounts[player.name]
            chips, bet = (account.chips, player.bet or 0) if betting else (0, 0)
            entries.append(Entry(player.seat, player.name, chips, bet, account.rebuys))
        self.start_over()
        self.dealer.deal(entries)
        self.phase, self.wait_for = "playing", 0

    def _play(self, live: Round, now: float) -> bool:
        if self.questions.open:
            return False
        beat = live.advance()
        if beat is None:
            self._settle(now)
        elif beat == "ask":
            self.questions.reset_clock()
            for seat, ask in live.asks.items():
                name = live.boxes[seat].entry.name
                self.questions.ask(name, ask)
                if self.seating.players[name].robot:
                    self._pause("robot", now)
        else:
            self._pause(beat, now)
        return True

    def _settle(self, now: float) -> None:
        boxes = self.dealer.settle(self.bank)
        if not boxes:  # Everyone withdrew, so there is no result to show.
            self.dealer.round = None
            self.start_over()
            self.adopt_rules()
            return
        self.phase = "result"
        self.questions.reset_clock()
        players = [self.seating.players[box.entry.name] for box in boxes]
        for player in players:
            if player.rounds_left is not None:
                player.rounds_left -= 1
                player.leaving |= player.rounds_left <= 0
        if self.match:
            self.match.add_round(boxes)
            if self.match.finished:
                self._return_set_aside(self.match)
                self.events.append(MatchEnded(self.match.view(self.dealer.rules).standings))

        lingerer = self._lone_lingerer()
        if lingerer and lingerer in players:
            # With betting, the result stays on show until they bet again.
            if not self.dealer.rules.betting or (self.match and self.match.finished):
                self.questions.ask(lingerer.name, Ask("continue", ("deal",)))
        else:
            self._pause("result", now)
        if all(player.robot for player in players):
            self.resume_at = max(self.resume_at, now + ROBOTS_ONLY_ROUND_SECONDS)
        elif self.setup.robots and all(p.robot or p.leaving for p in self.seating.players.values()):
            self.resume_at = max(self.resume_at, now + SECONDS_TO_GO)

    def _lone_lingerer(self) -> Player | None:
        people = [player for player in self.seating.players.values() if player.attentive]
        return people[0] if len(people) == 1 and people[0].lingers else None

    def _clear_result(self, now: float) -> bool:
        lingerer = self._lone_lingerer()
        if lingerer and lingerer.name in self.questions.open:
            return False
        self.start_over()
        self.adopt_rules()
        if self.match and self.match.podium_due:
            self._open_podium(now)
        elif self.match and self.match.dismissed:
            self.end_match()
        return True

    def _open_match(self) -> None:
        if self.match and (self.match.dismissed or self.match.finished):
            self.end_match()
        if self.setup.match_rounds and not self.match:
            self.start_over()
            self.match = Match(self.setup.match_rounds)
            self.events.append(MatchStarted(self.match.rounds))

    def _enter_match(self, name: str) -> None:
        if self.match and name not in self.match.scores:
            self.match.enter(name)
            self.bank.level(name, self.dealer.rules)

    def _return_set_aside(self, match: Match) -> None:
        for name in match.scores:
            self.bank.return_set_aside(name)

    def _open_podium(self, now: float) -> None:
        self.phase = "podium"
        self._rematch_votes = {}
        for player in self.seating.seated:
            if player.in_play and not player.robot:
                self.questions.ask(player.name, Ask("rematch", YES_OR_NO))
        self._pause("podium", now)

    def _settle_rematch(self) -> bool:
        if self.questions.open:
            return False
        if self.match:
            self.match.dismissed = True
        votes = self._rematch_votes
        if votes and not any(votes.values()) and not self.configured.match_rounds:
            self.setup = replace(self.setup, match_rounds=0)
        else:
            for player in self.seating.seated:
                player.leaving |= not votes.get(player.name, True)
        self.start_over()
        self.arrange()
        return True
