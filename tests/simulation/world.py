"""The real server and clients on a fake clock, network and disk, under one seed's misfortunes."""

import contextlib
import dataclasses
import logging
import tempfile
from collections import Counter, deque
from pathlib import Path
from random import Random

from msgspec.structs import replace

from tests.fake_clock import FakeClock
from tests.simulation import choices, probe, progress
from tests.simulation.auditor import Auditor
from tests.simulation.fakes import FakeLink, SlowDisk
from tests.simulation.scenes import Scene, any_scene
from tests.simulation.visitor import Visitor
from upcard_protocol.codec import encode
from upcard_protocol.commands import (
    Admin,
    AnswerClaim,
    Close,
    Command,
    Control,
    Join,
    MakeLink,
    Pause,
    RedeemLink,
    Release,
    Remove,
    SetTournament,
    ShowParty,
    SitOut,
    Start,
    TakeBackBet,
    TakeBackChoice,
)
from upcard_protocol.messages import HostLink, HostPass, Message, Party
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.hub.config import Config
from upcard_server.hub.hub import Hub
from upcard_server.hub.limits import Limits
from upcard_server.hub.session import Session
from upcard_server.store.audit import audit
from upcard_server.store.loading import load
from upcard_server.table.settings import Pacing

STEPS_PER_SEED = 2000
LIMITS = Limits(guest_tables=2, empty_table_seconds=20, removed_seconds=10)


class _Faults(logging.Handler):
    """The server contains a table's fault and logs it. Here that fails the run."""

    def __init__(self) -> None:
        super().__init__()
        self.raised: list[BaseException] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info:
            self.raised.append(record.exc_info[1])


def simulate(
    seed: int, steps: int = STEPS_PER_SEED, scene: Scene | None = None
) -> tuple[Counter[str], str]:
    """Run one seed. Returns what happened how often, and a hash of every frame."""
    faults, server_log = _Faults(), logging.getLogger("upcard_server")
    with contextlib.ExitStack() as undo:
        server_log.addHandler(faults)
        undo.callback(server_log.removeHandler, faults)
        folder = Path(undo.enter_context(tempfile.TemporaryDirectory()))
        world = World(seed, folder / "server.db", scene)
        undo.callback(lambda: world.disk.connection.close())
        try:
            for _ in range(steps):
                world.step()
                assert not faults.raised
            world.finish()
            assert not faults.raised
        except Exception as symptom:
            error = faults.raised[0] if faults.raised else symptom
            again = f"python -m tests.simulation.soak --seed {seed} --steps {steps}"
            how = f"Seed {seed} of {scene}" if scene else f"To repeat it: {again}"
            error.add_note(f"At step {world.counts['steps']}. {how}")
            raise error from None
        return world.counts, world.auditor.fingerprint.hexdigest()


class World:
    def __init__(self, seed: int, path: Path, scene: Scene | None) -> None:
        self.counts: Counter[str] = Counter()
        self.auditor = Auditor()
        self._path = path
        self._rng = rng = Random(seed)
        self._chance = Chance(seeded_secrets(seed))
        self._scene = scene = scene or any_scene(rng)
        self._theme = scene.theme
        self._setups = {name: choices.any_setup(rng, self._theme) for name in choices.TABLES}
        self._copies_share = self._theme != "anything" or rng.random() < 0.5
        self._names = list(choices.CROWD[: scene.people])
        self._visitors = [
            Visitor(name, self.auditor, lambda: self._hub, rng) for name in self._names
        ]
        self._dozing: list[Visitor] = []
        usual = {
            self._play: 500,
            self._probe: 40,
            self._pass_a_moment: 150,
            self._connect: 50,
            self._request: 30,
            self._repeat: 30,
            self._move: 10,
            self._drop: 10,
            self._wait: 10,
            self._control: 12,
            self._change_device: 4,
            self._hand_over_controls: 1,
            self._gather: 2 if self._theme == "anything" else 25,
            self._call_tournament: 20 if self._theme == "tournaments" else 1,
            self._hold_commits: 8,
            self._fill_disk: 3,
            self._sleep: 2,
            self._crash: 4,
            self._stop: 2,
            self._calm_down: 3,
        }
        # Each seed has its own weather, so that some get far enough for the rarer endings.
        self._actions = list(usual)
        self._weights = [
            weight
            * scene.weather.get(action.__name__[1:], 1 if scene.setup else rng.choice((0.3, 1, 2)))
            for action, weight in usual.items()
        ]
        self._start()
        if self._theme != "anything":
            self._gather()

    def step(self) -> None:
        self.counts["steps"] += 1
        self._rng.choices(self._actions, self._weights)[0]()
        if self.counts["steps"] == self._disk_recovers_at:
            self.disk.make_room()
        if self._rng.random() < 0.8:
            self._turn_loop()

    def finish(self) -> None:
        self._calm_down()
        self._empty_the_room()
        self._shut_down(close_tables=True)
        self.auditor.check_balances()
        self.counts["failed commits"] += self.disk.failures
        result = audit(self._path)
        assert (result.fault, result.rounds) == (None, self.auditor.rounds.total()), result
        self.counts.update(
            self.auditor.sights,
            rounds=result.rounds,
            frames=self.auditor.frames,
        )
        for visitor in self._visitors:
            self.counts.update(visitor.counts)

    @property
    def _disk_works(self) -> bool:
        return (
            self.counts["steps"] > max(self._held_until, self._disk_recovers_at)
            and not self._hub.outbox.stalled
        )

    def _start(self) -> None:
        rng = self._rng
        self._clock = FakeClock(on_loop=False)
        self.disk = SlowDisk(self._path, lambda: self.auditor.committed(self._clock.now()))
        self._key = choices.ADMIN_KEY
        self._held_until = self._disk_recovers_at = 0
        self._offloaded = deque()
        self.auditor.server_started(self.disk.connection)
        pacing = Pacing(rng.choice(("instant", "instant", "fast")), rng.choice((0, 0, 0, 0, 2)))
        # A copy may start out as a table of its own, and keeps its chips apart until it is merged.
        self._copies_share |= rng.random() < 0.3
        copies = choices.COPIES[: rng.choice((0, 1, 1, 2))]
        self._config = config = Config(
            self._setups | dict.fromkeys(copies, self._setups["north"]),
            choices.greedy_robot,
            copies=dict.fromkeys(copies if self._copies_share else (), "north"),
            max_tables=rng.choice((1, 3, 30, 30)),
            pacing=pacing,
            chance=lambda _rules: self._chance,
            admin_key=choices.ADMIN_KEY,
            limits=LIMITS,
            forecaster=lambda view: {seat.name: 0.5 for seat in view.seats},
        )
        if setup := self._scene.setup:
            party = {"tables": {"north": setup}, "copies": {}, "max_tables": 30}
            self._config = config = dataclasses.replace(config, **party, pacing=Pacing("fast"))
        self.auditor.seats.max_tables = dict.fromkeys(config.tables, config.max_tables)
        saved = load(self.disk.connection)
        self._hub = Hub(
            config,
            saved,
            self._clock,
            self.disk.commit,
            lambda *work_and_then: self._offloaded.extend(work_and_then),
        )

    def _turn_loop(self) -> None:
        self._clock.advance(0)
        while self._offloaded:
            self._offloaded.popleft()()
        if self.counts["steps"] >= self._held_until:
            self.disk.finish()

    def _settle(self) -> None:
        """Store and deliver everything, while no time passes."""
        for _ in range(3):
            for visitor in self._visitors:
                visitor.exchange()
            self._turn_loop()

    def _tables(self) -> list[str]:
        return list(self._hub.lobby.rooms)

    def _play(self) -> None:
        for visitor in self._visitors:
            if self._rng.random() < 0.6:
                visitor.exchange()
        self._choose_ahead()
        asked = [visitor for visitor in self._visitors if visitor.question]
        if not asked:
            self._clock.advance(0.5 if self._theme != "anything" else 0.1)
        for visitor in self._rng.sample(asked, (len(asked) + 3) // 4):
            if visitor not in self._dozing:
                self._answer(visitor, willing=False)

    def _answer(self, visitor: Visitor, willing: bool) -> None:
        visitor.send(choices.any_answer(self._rng, visitor.question, willing))
        if not willing and self._rng.random() < 0.05:
            visitor.send(TakeBackBet())
        if self._rng.random() < 0.8:
            visitor.exchange()

    def _choose_ahead(self) -> None:
        """Choose, choose again or withdraw. It may arrive after the turn has come, or gone."""
        for visitor in self._visitors:
            if (
                (ahead := visitor.ahead)
                and visitor not in self._dozing
                and self._rng.random() < 0.2
            ):
                choice = choices.any_answer(self._rng, ahead, willing=False)
                visitor.send(choice if self._rng.random() < 0.8 else TakeBackChoice(ahead.id))

    def _choose_before_the_timers_ring(self) -> None:
        """Half a second passes, and then a busy server reads its sockets first."""
        self._clock.run_late(0.5)
        for visitor in self._visitors:
            if ahead := visitor.ahead:
                visitor.send(choices.any_answer(self._rng, ahead, willing=True))
                visitor.exchange()
        self._clock.advance(0)

    def _probe(self) -> None:
        if self._disk_works:
            probe.compare_two_choices(self._visitors, self._settle, self.auditor, self._rng)

    def _gather(self) -> None:
        """Everybody comes to the table, or back to it. A few then stop paying attention."""
        if self._rng.random() < 0.2:
            self._dozing = [visitor for visitor in self._visitors[1:] if self._rng.random() < 0.1]
        for visitor in self._visitors:
            if not (visitor.client and visitor.link):
                visitor.arrive(Join(waits=True))
            elif visitor.view and visitor not in self._dozing:
                if (seat := visitor.client.seat) and seat.sat_out_by != "vote":
                    visitor.send(SitOut(False))
                elif not seat and self._rng.random() < 0.2:
                    visitor.send(Join(waits=True))

    def _call_tournament(self) -> None:
        self._administer(self._rng.choice((Start(), SetTournament(self._rng.choice((1, 2, 4))))))

    def _connect(self) -> None:
        visitor = self._rng.choice(self._visitors)
        if not visitor.client or self._rng.random() < 0.05:
            visitor.arrive(choices.any_join(self._rng, self._tables()))

    def _change_device(self) -> None:
        visitor = self._rng.choice(self._visitors)
        visitor.device = 1 - visitor.device
        visitor.arrive(choices.any_join(self._rng, self._tables()))
        for _ in range(2):
            visitor.exchange()
        allow = self._rng.random() < 0.7
        self._administer(AnswerClaim(visitor.person, allow))

    def _request(self) -> None:
        visitor = self._rng.choice(self._visitors)
        visitor.send(choices.any_request(self._rng, visitor.person, self._names, self._tables()))

    def _move(self) -> None:
        """To another copy of the table, which matters most with cards still in hand."""
        copies = [name for name in self._tables() if name.startswith("north")]
        movers = [visitor for visitor in self._visitors if visitor.question] or self._visitors
        self._rng.choice(movers).send(Join(self._rng.choice(copies)))

    def _repeat(self) -> None:
        visitor = self._rng.choice(self._visitors)
        if visitor.sent:
            visitor.repeat(self._rng.choice((visitor.sent[-1], self._rng.choice(visitor.sent))))

    def _drop(self) -> None:
        self._rng.choice(self._visitors).drop(noticed=self._rng.random() < 0.7)

    def _pass_a_moment(self) -> None:
        """Now and then the timers are late, and answers get in before them."""
        seconds = self._rng.random() / 4
        if seconds < 0.15:
            self._clock.advance(seconds)
        else:
            self._clock.run_late(seconds)
            self._play()

    def _wait(self) -> None:
        if self.counts["steps"] >= self._held_until:
            # Bots alone play 20 rounds a second, and a few of those teach as much as thousands.
            enough = self.auditor.rounds.total() + 10
            for _ in range(self._rng.choice((3, 25, 35, 130))):
                if self.auditor.rounds.total() < enough:
                    self._clock.advance(1)
                    self._turn_loop()

    def _sleep(self) -> None:
        self._clock.sleep_machine(3600, monotonic_runs=self._rng.random() < 0.5)

    def _control(self) -> None:
        control = choices.any_control(self._rng, self._theme, self._names, self._tables())
        # The auditor tells people apart by the first word of their names, so that is never freed.
        name, people = control.name if isinstance(control, Release) else None, self._hub.people
        if name is None or people.names.get(people.called(name)) == name:
            self._administer(control, self._rng.choice((None, self._rng.choice(self._tables()))))

    def _hand_over_controls(self) -> None:
        """The host goes on from a phone, with the pass that a link gives."""
        if self._disk_works and (link := self._ask(Admin(choices.ADMIN_KEY, MakeLink()), HostLink)):
            self._key = self._ask(RedeemLink(link.code), HostPass).key
            self.counts["passes"] += 1

    def _administer(self, control: Control, table: str | None = None) -> None:
        self.auditor.note_control(control)
        session = Session(self._hub, FakeLink(self.auditor.tap))
        session.receive(encode(Admin(self._key, control, table)))
        session.closed()

    def _ask(self, command: Command, reply: type) -> Message | None:
        session = Session(self._hub, link := FakeLink(self.auditor.tap))
        session.receive(encode(command))
        self._settle()
        session.closed()
        return next((message for message in link.to_client if isinstance(message, reply)), None)

    def _hold_commits(self) -> None:
        self._held_until = self.counts["steps"] + self._rng.randint(2, 25)

    def _fill_disk(self) -> None:
        self.disk.fill_up(self._rng.choice(("tables", "accounts", "rounds")))
        self._disk_recovers_at = self.counts["steps"] + self._rng.randint(5, 60)

    def _crash(self) -> None:
        self.counts["crashes"] += 1
        self.disk.make_room()
        self._play()
        self._clock.advance(0)
        if self.disk.pending and self._rng.random() < 0.4:
            self.disk.finish_unheard()
        elif self.disk.pending:
            self.counts["batches lost"] += 1
        self._restart()

    def _stop(self) -> None:
        self.counts["clean stops"] += 1
        self._shut_down(close_tables=self._rng.random() < 0.4)
        self._restart()

    def _shut_down(self, close_tables: bool) -> None:
        self.disk.make_room()
        self._held_until = 0
        stopped = []
        self.auditor.note_control(Close() if close_tables else Remove(""))
        self._hub.stop("Stopping.", close_tables, lambda: stopped.append(True))
        for _ in range(5):
            self._clock.advance(1)
            self._turn_loop()
        assert stopped, "the server did not stop"

    def _restart(self) -> None:
        rng = self._rng
        self.auditor.check_balances()
        self.counts["failed commits"] += self.disk.failures
        self.disk.connection.close()
        if rng.random() < (0.4 if self._theme == "anything" else 0.1):
            name = rng.choice(choices.TABLES)
            fresh = choices.any_setup(rng, self._theme)
            self.auditor.note_control(SetTournament(0))  # as other rules may call one off
            self._setups[name] = rng.choice(
                (fresh, replace(self._setups.get(name, fresh), match_rounds=fresh.match_rounds))
            )
        elif rng.random() < 0.1:
            self._setups.pop(choices.TABLES[1], None)
        self._start()
        for visitor in self._visitors:
            visitor.server_died()

    def _calm_down(self) -> None:
        """With a working disk and willing players, every table that can deal must end a round."""
        self.disk.make_room()
        self._held_until = 0
        for _ in range(3):
            self._clock.advance(0.5)
            self._turn_loop()
        for visitor in self._visitors:
            visitor.close_dead_links()
        before = self.auditor.rounds.copy()
        self._administer(Pause(False))
        for _ in range(2 * self._scene.seconds_until_stuck):
            self._turn_loop()
            for visitor in self._visitors:
                visitor.exchange()
                if visitor.question:
                    self._answer(visitor, willing=True)
            owing = progress.tables_owing(self._visitors, self.auditor, before)
            if not owing:
                return
            self._choose_before_the_timers_ring()
        raise AssertionError(
            f"stuck: {[self.auditor.views.get(table, table) for table in sorted(owing)]}"
        )

    def _empty_the_room(self) -> None:
        """Once everybody has gone, only the host's own tables stay open."""
        for visitor in self._visitors:
            visitor.drop()
            visitor.client = None
        self._administer(Close())
        for _ in range(int(LIMITS.empty_table_seconds) + 5):
            self._clock.advance(1)
            self._turn_loop()
        party = self._ask(Admin(self._key, ShowParty()), Party)
        left = {table.name for table in party.tables}
        assert left <= self._config.tables.keys(), "an empty copy stays open"
