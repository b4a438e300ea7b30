"""Starting on a disk that is really full: a small one, mounted where only the test can see it."""

import shutil
import subprocess

import pytest

from tests.processes import BLACKJACK

SCRIPT = """
mount -t tmpfs -o size=600k none "$DISK" || exit
"$@" play --data "$DISK/old" --rounds 1 >/dev/null
cat /dev/zero >"$DISK/filler" 2>/dev/null
"$@" play --data "$DISK/old"; echo "status $?"
"$@" serve --data "$DISK/new" --bind 127.0.0.1 --port 0; echo "status $?"
"$@" serve --data "$DISK/new" --bind 127.0.0.1 --port 0 --seed 1; echo "status $?"
"""


def test_a_full_disk_is_named_as_the_cause(tmp_path, monkeypatch):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-m", "true"]).returncode:
        pytest.skip("mounting a small disk needs Linux and root")
    monkeypatch.setenv("DISK", str(tmp_path))
    command = ["unshare", "-m", "sh", "-c", SCRIPT, "sh", *BLACKJACK]
    result = subprocess.run(command, input="", capture_output=True, text=True)
    assert result.stdout == "status 1\n" * 3
    assert result.stderr.count("the disk is full.\nFree some space") == 3
