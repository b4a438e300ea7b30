"""The real server and clients on a fake clock, network and disk, under one seed's misfortunes."""

import contextlib
import logging
import tempfile
from collections import Counter, deque
from pathlib import Path
from random import Random

from msgspec.structs import replace

from tests.fake_clock import FakeClock
from tests.simulation import choices
from tests.simulation.auditor import Auditor
from tests.simulation.fakes import FakeLink, SlowDisk
from tests.simulation.visitor import Visitor
from upcard_protocol.codec import encode
from upcard_protocol.commands import Admin, AnswerClaim, Join, Pause, Release, TakeBackBet
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.hub.config import Config
from upcard_server.hub.hub import Hub
from upcard_server.hub.limits import Limits
from upcard_server.hub.session import Session
from upcard_server.store.audit import audit
from upcard_server.store.loading import load
from upcard_server.table.settings import Pacing

STEPS_PER_SEED = 2000
SECONDS_UNTIL_STUCK = 600
LIMITS = Limits(guest_tables=2, empty_table_seconds=20, removed_seconds=10)


class _Faults(logging.Handler):
    """The server contains a table's fault and logs it. Here that fails the run."""

    def __init__(self) -> None:
        super().__init__()
        self.raised: list[BaseException] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info:
            self.raised.append(record.exc_info[1])


def simulate(seed: int, steps: int = STEPS_PER_SEED) -> tuple[Counter[str], str]:
    """Run one seed. Returns what happened how often, and a hash of every frame."""
    faults, server_log = _Faults(), logging.getLogger("upcard_server")
    with contextlib.ExitStack() as undo:
        server_log.addHandler(faults)
        undo.callback(server_log.removeHandler, faults)
        world = World(seed, Path(undo.enter_context(tempfile.TemporaryDirectory())) / "server.db")
        undo.callback(lambda: world.disk.connection.close())
        try:
            for _ in range(steps):
                world.step()
                assert not faults.raised
            world.finish()
            assert not faults.raised
        except Exception as symptom:
            error = faults.raised[0] if faults.raised else symptom
            error.add_note(
                f"At step {world.counts['steps']}. To repeat it: "
                f"python -m tests.simulation.soak --seed {seed} --steps {steps}"
            )
            raise error from None
        return world.counts, world.auditor.fingerprint.hexdigest()


class World:
    def __init__(self, seed: int, path: Path) -> None:
        self.counts: Counter[str] = Counter()
        self.auditor = Auditor()
        self._path = path
        self._rng = rng = Random(seed)
        self._chance = Chance(seeded_secrets(seed))
        self._setups = {name: choices.any_setup(rng) for name in choices.TABLES}
        self._copies_share = rng.random() < 0.5
        names = choices.NAMES[: rng.choice((1, 2, 4, 10, 10))]
        self._visitors = [Visitor(name, self.auditor, lambda: self._hub, rng) for name in names]
        usual = {
            self._play: 500,
            self._pass_a_moment: 150,
            self._connect: 50,
            self._request: 30,
            self._repeat: 30,
            self._move: 10,
            self._drop: 10,
            self._wait: 10,
            self._control: 12,
            self._change_device: 4,
            self._hold_commits: 8,
            self._fill_disk: 3,
            self._sleep: 2,
            self._crash: 4,
            self._stop: 2,
            self._calm_down: 3,
        }
        # Each seed has its own weather, so that some get far enough for the rarer endings.
        self._actions = list(usual)
        self._weights = [weight * rng.choice((0.3, 1, 2)) for weight in usual.values()]
        self._start()

    def step(self) -> None:
        self.counts["steps"] += 1
        self._rng.choices(self._actions, self._weights)[0]()
        if self.counts["steps"] == self._disk_recovers_at:
            self.disk.make_room()
        if self._rng.random() < 0.8:
            self._turn_loop()

    def finish(self) -> None:
        self._calm_down()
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

    def _start(self) -> None:
        rng = self._rng
        self.disk, self._clock = SlowDisk(self._path), FakeClock(on_loop=False)
        self._held_until = self._disk_recovers_at = 0
        self._offloaded = deque()
        self.auditor.server_started(self.disk.connection)
        pacing = Pacing(rng.choice(("instant", "instant", "fast")), rng.choice((0, 0, 0, 0, 2)))
        # A copy may start out as a table of its own, and keeps its chips apart until it is merged.
        self._copies_share |= rng.random() < 0.3
        copies = choices.COPIES[: rng.choice((0, 1, 1, 2))]
        config = Config(
            self._setups | dict.fromkeys(copies, self._setups["north"]),
            choices.greedy_robot,
            copies=dict.fromkeys(copies if self._copies_share else (), "north"),
            pacing=pacing,
            chance=lambda _rules: self._chance,
            admin_key=choices.ADMIN_KEY,
            limits=LIMITS,
        )
        saved = load(self.disk.connection)
        self._hub = Hub(
            config,
            saved,
            self._clock,
            self.disk.commit,
            lambda _, then: self._offloaded.append(then),
        )

    def _turn_loop(self) -> None:
        self._clock.advance(0)
        while self._offloaded:
            self._offloaded.popleft()()
        if self.counts["steps"] >= self._held_until:
            self.disk.finish()
        self.auditor.check_rounds()

    def _tables(self) -> list[str]:
        return list(self._hub.lobby.rooms)

    def _play(self) -> None:
        for visitor in self._visitors:
            if self._rng.random() < 0.6:
                visitor.exchange()
        if asked := [visitor for visitor in self._visitors if visitor.asked]:
            self._answer(self._rng.choice(asked), willing=False)
        else:
            self._clock.advance(0.1)

    def _answer(self, visitor: Visitor, willing: bool) -> None:
        visitor.send(choices.any_answer(self._rng, visitor.asked, visitor.view.rules, willing))
        if not willing and self._rng.random() < 0.05:
            visitor.send(TakeBackBet())
        if self._rng.random() < 0.8:
            visitor.exchange()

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
        self._administer(Admin(choices.ADMIN_KEY, AnswerClaim(visitor.person, allow)))

    def _request(self) -> None:
        visitor = self._rng.choice(self._visitors)
        visitor.send(choices.any_request(self._rng, visitor.person, self._tables()))

    def _move(self) -> None:
        """To another copy of the table, which matters most with cards still in hand."""
        copies = [name for name in self._tables() if name.startswith("north")]
        movers = [visitor for visitor in self._visitors if visitor.asked] or self._visitors
        self._rng.choice(movers).send(Join(self._rng.choice(copies)))

    def _repeat(self) -> None:
        visitor = self._rng.choice(self._visitors)
        if visitor.sent:
            visitor.repeat(self._rng.choice((visitor.sent[-1], self._rng.choice(visitor.sent))))

    def _drop(self) -> None:
        self._rng.choice(self._visitors).drop(noticed=self._rng.random() < 0.7)

    def _pass_a_moment(self) -> None:
        self._clock.advance(self._rng.random() / 4)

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
        admin, people = choices.any_control(self._rng, self._tables()), self._hub.people
        # The auditor tells people apart by the first word of their names, so that is never freed.
        name = admin.control.name if isinstance(admin.control, Release) else None
        if name is None or people.names.get(people.called(name)) == name:
            self._administer(admin)

    def _administer(self, admin: Admin) -> None:
        self.auditor.note_control(admin.control)
        session = Session(self._hub, FakeLink(self.auditor.tap))
        session.receive(encode(admin))
        session.closed()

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
            self.disk.pending[0].write(self.disk.connection)  # stored, but nobody was told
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
        if rng.random() < 0.4:
            name = rng.choice(choices.TABLES)
            fresh = choices.any_setup(rng)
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
        self._administer(Admin(choices.ADMIN_KEY, Pause(False)))
        for _ in range(2 * SECONDS_UNTIL_STUCK):
            self._turn_loop()
            for visitor in self._visitors:
                visitor.exchange()
                if visitor.asked:
                    self._answer(visitor, willing=True)
            owing = {
                table
                for visitor in self._visitors
                if (table := visitor.table()) and self._should_deal(table)
                if self.auditor.rounds[table] == before[table]
            }
            if not owing:
                return
            self._clock.advance(0.5)
        raise AssertionError(f"stuck: {[self.auditor.views[table] for table in sorted(owing)]}")

    def _should_deal(self, table: str) -> bool:
        view = self.auditor.views.get(table)
        if view is None:
            return True
        here = {visitor.name for visitor in self._visitors if visitor.table() == table}
        if len(view.seats) < view.rules.seats and here.intersection(view.queue):
            return True
        waiting = any(s.status == "here" and s.name in here for s in view.seats)
        if not waiting and any(s.question and s.status == "away" for s in view.seats):
            return False  # no clock runs for bots and spectators, and the seat is kept for long
        ready = any(s.status == "here" and (s.robot or s.name in here) for s in view.seats)
        return view.phase == "playing" or (ready and not view.wait_for)
