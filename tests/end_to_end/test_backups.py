"""The manual's own commands back up a server that is busy, and restore it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.client.cli.invoking import facts
from tests.end_to_end.driving import play_until, seated
from tests.processes import serving

MANUAL = Path(__file__).parents[2] / "docs" / "records.md"
NOBODY = 65534


@pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("sqlite3"), reason="it needs Linux and sqlite3"
)
async def test_a_backup_of_a_busy_server_is_restored_for_the_folders_owner(data, tmp_path):
    manual = MANUAL.read_text("utf-8").replace("/var/lib/upcard", str(data))
    manual = manual.replace("/backups", str(tmp_path / "backups"))
    back_up, restore = re.findall(r"```shell\n(.*?)```", manual, re.DOTALL)
    with serving("--rules", "classic", "--bots", 3) as server:
        async with seated(server, "bo") as bo:
            await play_until(bo, lambda: bo.records)
            await bo.watch()  # the bots play on by themselves
            subprocess.run(["sh", "-ec", back_up], check=True)
        async with seated(server, "cy") as cy:
            await play_until(cy, lambda: cy.records)
    (copy,) = (tmp_path / "backups").iterdir()
    assert copy.stat().st_mode & 0o077 == 0
    if os.getuid() == 0:
        os.chown(data, NOBODY, NOBODY)
    subprocess.run(["sh", "-ec", restore], check=True, env=os.environ | {"copy": str(copy)})

    assert (data / "server.db").stat().st_uid == data.stat().st_uid
    assert [p["name"] for p in facts("stats")["players"] if not p["robot"]] == ["bo"]
    with serving("--rules", "classic") as server:
        async with seated(server, "bo") as bo:
            await play_until(bo, lambda: bo.records)
    assert facts("verify")["ok"]
