"""What real commands do with the files in the data folder, and what they refuse to."""

import contextlib
import sqlite3
import subprocess

import pytest

from tests.client.cli.invoking import in_process
from tests.end_to_end.driving import finish_round, health, play_to_a_move, read_until, seated
from tests.processes import blackjack, records, serving, started
from upcard_protocol.messages import Notice
from upcard_server.store.store import Store

SERVE = ("serve", "--bind", "127.0.0.1", "--port", 0)
ONE_ROUND = ("play", "--rules", "chips", "--rounds", 1, "--json")


def play_one_round():
    result = in_process(*ONE_ROUND, typed=["7", "s"])
    (record,) = records(result.stdout)
    return record, result.stderr


def from_the_future(path):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")


def overwritten(path):
    contents = path.read_bytes()
    path.write_bytes(contents[:4096] + b"\xa5" * (len(contents) - 4096))


async def test_a_second_server_on_a_folder_is_refused_and_the_first_plays_on():
    with serving("--rules", "casino") as first:
        second = blackjack(*SERVE)
        assert (second.returncode, second.stdout) == (1, "")
        assert "Another server is already using" in second.stderr and "--data" in second.stderr
        async with seated(first) as ada:
            assert (await finish_round(ada)).round == 1


@pytest.mark.parametrize(
    ("spoil", "message"), [(from_the_future, "a newer Upcard"), (overwritten, "is damaged")]
)
def test_a_newer_or_corrupt_file_is_refused_and_left_untouched(data, spoil, message):
    path = data / "server.db"
    Store(path).close()
    spoil(path)
    before = path.read_bytes()
    result = in_process(*SERVE)
    assert result.returncode == 1
    assert message in result.stderr and len(result.stderr.splitlines()) == 2
    assert path.read_bytes() == before


def test_play_keeps_its_chips_beside_a_server_and_a_second_play_is_unsaved():
    with serving():
        first, talk = play_one_round()
    assert "not saved" not in talk
    with started(*ONE_ROUND) as holder:
        read_until(holder.stderr, "Table chips")
        unsaved, talk = play_one_round()
        holder.communicate()
    assert "this game is not saved" in talk
    assert (unsaved["round"], unsaved["seats"][0]["chips"]) == (1, 100 + unsaved["seats"][0]["net"])
    later, _ = play_one_round()
    assert later["round"] == 2
    assert later["seats"][0]["chips"] == first["seats"][0]["chips"] + later["seats"][0]["net"]


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    try:
        mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk]
        subprocess.run(mount, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("a tmpfs cannot be mounted here; that takes root on Linux")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


async def next_notice(table):
    return await anext(each.text async for each in table.updates() if isinstance(each, Notice))


async def test_a_full_disk_pauses_play_until_there_is_room(small_disk):
    ballast = small_disk / "ballast"
    with serving("--rules", "casino", "--data", small_disk) as server:
        async with seated(server) as ada:
            await play_to_a_move(ada)
            before = ada.view
            with pytest.raises(OSError, match="No space"):
                ballast.write_bytes(bytes(9 << 20))
            await ada.answer("stand")
            assert "cannot save" in await next_notice(ada)
            assert ada.view == before
            assert health(server.port) == (503, "cannot save\n")
            ballast.unlink()
            assert "Play goes on" in await next_notice(ada)
            assert (await finish_round(ada)).seats[0].moves == ("stand",)
            assert health(server.port) == (200, "ok\n")
    assert in_process("verify", "--data", small_disk).returncode == 0


def test_no_two_shoes_share_a_secret_even_in_fresh_folders(tmp_path):
    def shoes(folder):
        played = in_process("play", "--data", folder, "--rounds", 7, "--json", typed="s" * 7)
        return {record["shoe"] for record in records(played.stdout)}

    assert len(shoes(tmp_path / "one") | shoes(tmp_path / "two")) == 4
