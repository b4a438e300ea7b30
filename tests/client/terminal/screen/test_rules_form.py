"""The form in which a host changes the rules."""

import asyncio
import contextlib

import pytest
from msgspec.structs import replace

from tests.client.terminal.screen.typist import typist
from tests.server.net.rig import PATIENCE_SECONDS
from tests.terminal import DOWN, ENTER
from upcard_client.storage.rule_files import load_rules
from upcard_client.terminal.screen import rules_form
from upcard_client.terminal.screen.house_edge import house_edge
from upcard_client.terminal.screen.rules_form import RulesForm
from upcard_protocol.rule_checks import KEYS
from upcard_protocol.rules import PRESETS

LEFT, RIGHT, ERASE_LINE = "\x1b[D", "\x1b[C", "\x15"
CASINO = PRESETS["casino"]


@contextlib.asynccontextmanager
async def form(rules=CASINO, **size):
    async with typist(**size) as person:
        person.applied = []
        RulesForm(person.terminal, rules, "apply", lambda *got: person.applied.append(got)).show()
        yield person


def down_to(key):
    return DOWN * list(KEYS).index(key)


async def test_the_house_edge_follows_the_rules(monkeypatch):
    monkeypatch.setattr(rules_form, "house_edge", house_edge)
    async with form(PRESETS["chips"]) as person:
        await person.sees("House edge: 4.25%, against")
        await person.types(down_to("blackjack_pays") + RIGHT)
        await person.sees("2:1  (was 1:1)")
        await person.sees("House edge: -0.40% (was 4.25%), in the players' favour")


async def test_every_key_has_a_row_that_the_arrows_change_in_a_small_window():
    async with form(width=60, height=20) as person:
        for key, kind in KEYS.items():
            await person.types(LEFT if key in ("seats", "split_hands") else RIGHT)
            row = next(line for line in person.text.splitlines() if "▶" in line)
            assert key.replace("_", " ") in row.lower() and "(was " in row
            assert kind.extra_json_schema["description"][:30] in person.text
            await person.types(DOWN)


async def test_a_number_can_be_typed_and_a_bad_one_changes_nothing():
    async with form() as person:
        await person.types("99" + ENTER)
        assert "It must be a whole number from 1 to 8." in " ".join(person.text.split())
        await person.types(down_to("min_bet") + "25" + ENTER)
        await person.types("a")
        assert person.applied == [(replace(CASINO, min_bet=25), None)]


async def test_rules_that_disagree_are_explained_and_cannot_be_applied():
    async with form() as person:
        await person.types(down_to("hole_card") + ENTER)
        await person.types("a")
        assert "needs hole_card = true" in person.text and person.applied == []


async def test_a_preset_is_changed_saved_and_read_back_and_no_file_is_replaced_unasked(tmp_path):
    file, wanted = tmp_path / "friday.toml", replace(PRESETS["european"], decks=7)
    file.write_text("decks = 2")
    async with form() as person:
        for keys in ("p", "4", RIGHT, "s", f"{ERASE_LINE}{tmp_path}/friday{ENTER}"):
            await person.types(keys)
        assert file.read_text() == "decks = 2"
        for keys in ("s", ENTER):
            await person.types(keys)
        assert load_rules(str(file)).rules == wanted
    async with form() as person:
        for keys in ("f", f"nowhere.toml{ENTER}"):
            await person.types(keys)
        assert "Cannot read nowhere.toml" in person.text
        for keys in ("f", f"'{file}'{ENTER}", "a"):
            await person.types(keys)
        assert person.applied == [(wanted, str(file))]


@pytest.mark.parametrize(
    ("keys", "applied"),
    [
        (["50", "a"], [{"min_bet": 50}]),
        (["50", DOWN, "900", "A"], [{"min_bet": 50, "max_bet": 900}]),
        (["5.5", "a"], []),
        (["5k", "a"], []),
    ],
)
async def test_the_forms_own_keys_end_a_number_and_act_unless_it_is_refused(keys, applied):
    async with form() as person:
        for burst in (down_to("min_bet"), *keys):
            await person.types(burst)
        assert person.applied == [(replace(CASINO, **changes), None) for changes in applied]
        assert applied or "It must be" in " ".join(person.text.split())


@pytest.mark.parametrize("key", ["\x1b[15;5~", "\x1b[5;5~"], ids=["Ctrl-F5", "Ctrl-PgUp"])
async def test_a_key_that_types_nothing_leaves_a_number_as_it_is(key):
    async with form() as person:
        for burst in (down_to("min_bet"), "2", key + "5", "a"):
            await asyncio.wait_for(person.types(burst), PATIENCE_SECONDS)
        assert person.applied == [(replace(CASINO, min_bet=25), None)]
