"""`verify`. The audit's own tests try many more ways of tampering."""

import shutil

import msgpack

from tests.client.cli.invoking import facts, in_process, keep, made_up, run
from tests.server.store.history import execute, query


def test_sound_files_pass_and_a_guests_are_not_called_verified(evening, data):
    keep(data, made_up(1))
    server, guest = run("verify").stdout.splitlines()
    assert server.startswith("server.db  verified  48 rounds, ")
    assert guest.startswith("guest.db   readable  1 round as a guest")
    assert facts("verify")["ok"] is True


def test_the_first_round_with_a_swapped_card_is_named(evening):
    where = "WHERE table_name = 'casino' AND round = ?"
    for number in (9, 4):
        record = msgpack.unpackb(query(evening, f"SELECT record FROM rounds {where}", number)[0][0])
        record["dealer"]["cards"].append("2C")
        query(evening, f"UPDATE rounds SET record = ? {where}", msgpack.packb(record), number)
    result = in_process("verify")
    assert result.returncode == 1
    assert result.stdout == "server.db  FAILED    table casino, round 4\n"
    assert "round 4: the record is not what" in result.stderr and "Restore" in result.stderr


def test_a_bad_file_does_not_hide_the_verdict_on_another(evening, data):
    shutil.copyfile(evening, data / "play.db")
    execute(evening, "UPDATE ledger SET paid = paid + 10 WHERE table_name = 'chips' AND round = 2")
    found = facts("verify", status=1)
    bad, good = found["files"]
    assert (found["ok"], bad["table"], bad["round"]) == (False, "chips", 2)
    assert (good["file"], good["rounds"], good["problem"]) == ("play.db", 48, None)


def test_an_altered_balance_is_placed_at_its_table(evening):
    execute(evening, "UPDATE accounts SET chips = chips + 1 WHERE pit = 'chips'")
    assert "table chips: ada's account does not follow" in run("verify", status=1).stderr
