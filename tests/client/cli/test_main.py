"""The entry point, on systems and streams that misbehave."""

import errno
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.processes import BLACKJACK
from upcard_client.cli import main, options, rules, serve


def run_main(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["blackjack", *arguments])
    monkeypatch.setattr(main, "collect_on_growth", lambda: None)
    with pytest.raises(SystemExit) as exit_:
        main.main()
    return exit_.value.code


def failing_with(error):
    def fail(**_):
        raise error

    return fail


def test_a_password_is_taken_as_typed_on_windows(monkeypatch):
    given = {}
    monkeypatch.setattr(serve.serve, "callback", given.update)
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setenv("word", "expanded")
    assert run_main(monkeypatch, "serve", "--password", "pa$$word") == 0
    assert given["password"] == "pa$$word"


def test_wildcards_that_the_shell_left_are_expanded_in_lists_of_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.py", "a.py", "[a].py"):
        Path(name).touch()
    typed = ("basic", "?.py", "[a].py", "*.csv")
    expected = ("basic", "a.py", "b.py", "[a].py", "*.csv")
    assert options.expand_wildcards(None, None, typed) == expected


@pytest.mark.parametrize(("system", "is_quiet"), [("Windows", True), ("Linux", False)])
def test_einval_is_a_closed_pipe_only_on_windows(system, is_quiet, monkeypatch, capsys):
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr(rules.rules, "callback", failing_with(OSError(errno.EINVAL, "Invalid")))
    assert run_main(monkeypatch, "rules") == 1
    assert (capsys.readouterr().err == "") == is_quiet


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a POSIX shell and /dev/full")
@pytest.mark.parametrize(
    ("line", "status", "complaint"),
    [
        ("rules >&-", 0, ""),
        ("play --rounds 1 <&- >&- 2>&-", 0, ""),
        ("rules >/dev/full", 1, "Cannot write: the disk is full."),
    ],
)
def test_closed_and_full_streams(line, status, complaint):
    result = subprocess.run(
        ["sh", "-c", f'"$@" {line}', "sh", *BLACKJACK], capture_output=True, text=True
    )
    assert (result.returncode, result.stderr.partition("\n")[0]) == (status, complaint)
    assert "Exception" not in result.stderr
