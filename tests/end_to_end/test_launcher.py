"""bin/blackjack in a fresh copy, with an installer that lends it the tests' own packages."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from upcard_client.lab import extra
from upcard_client.output.errors import Failure

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the installer is a shell script")

ROOT = Path(__file__).resolve().parents[2]
LENDER = f"""#!/bin/sh
echo "$@" >> installs
[ -e offline ] && echo "no route to the index" && exit 1
cd .venv/lib/python*/site-packages
echo "import site; site.addsitedir('{sysconfig.get_path("purelib")}')" > lent.pth
echo "$OLDPWD/client" > _editable_impl_upcard.pth
"""
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.fixture
def clone(tmp_path, monkeypatch):
    folder = tmp_path / "José's clone"
    shutil.copytree(ROOT / "bin", folder / "bin")
    for name in ("pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, folder)
    (tmp_path / "uv").write_text(LENDER)
    (tmp_path / "uv").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    return folder


def launcher(clone):
    return [sys.executable, clone / "bin" / "blackjack", "--version"]


def installs(clone):
    return len((clone / "installs").read_text().splitlines())


def test_first_runs_at_once_set_up_once_and_again_when_the_dependencies_change(clone):
    runs = [subprocess.Popen(launcher(clone), **PIPES) for _ in range(3)]
    outputs, notices = zip(*(run.communicate() for run in runs), strict=True)
    assert all(output.startswith("blackjack (Upcard)") for output in outputs)
    assert "".join(notices).count("Setting up Upcard") == installs(clone) == 1
    assert subprocess.run(launcher(clone), **PIPES).stderr == ""
    (clone / "constraints.txt").write_text("# changed\n")
    assert "Setting up" in subprocess.run(launcher(clone), **PIPES).stderr
    assert installs(clone) == 2


def test_the_checkouts_name_stays_out_of_the_pth_file(clone):
    subprocess.run(launcher(clone), check=True)
    (file,) = clone.glob(".venv/lib/*/site-packages/*upcard.pth")
    found = [(file.parent / line).resolve() for line in file.read_text("ascii").splitlines()]
    assert found == [clone / name for name in ("protocol", "server", "client")]


def test_a_failed_install_says_so_and_is_tried_again(clone):
    (clone / "offline").touch()
    failed = subprocess.run(launcher(clone), **PIPES)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "no route to the index" in failed.stderr and "try again" in failed.stderr
    (clone / "offline").unlink()
    assert subprocess.run(launcher(clone), **PIPES).returncode == 0


def test_an_old_python_is_told_where_to_get_a_newer_one(clone):
    pretend = "import sys; sys.version_info = (3, 9); exec(open('blackjack').read())"
    result = subprocess.run(
        [sys.executable, "-c", pretend], cwd=clone / "bin", env={"PATH": str(clone)}, **PIPES
    )
    assert result.returncode == 1
    assert "needs Python 3.11 or newer" in result.stderr and "python.org" in result.stderr
    assert not (clone / ".venv").exists()


@pytest.mark.skipif(sys.platform == "darwin", reason="its bash is too old for click's completion")
def test_bash_completes_commands_options_and_presets():
    script = """
        eval "$(_BLACKJACK_COMPLETE=bash_source blackjack)"
        for line in "ho" "admin rele" "join --pas" "play --rules eu"; do
            COMP_WORDS=(blackjack $line) COMPREPLY=()
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _blackjack_completion blackjack
            echo "${COMPREPLY[@]}"
        done
    """
    path = f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(["bash", "-c", script], env=os.environ | {"PATH": path}, **PIPES)
    assert result.stdout.splitlines() == ["host", "release", "--password", "european"]


def test_the_lab_is_installed_when_it_is_first_needed_and_kept_up_to_date(
    clone, monkeypatch, capfd
):
    subprocess.run(launcher(clone), check=True)
    monkeypatch.setenv(extra.INSTALLER_VARIABLE, str(clone / "bin" / "environment.py"))
    extra.require_lab()
    assert installs(clone) == 1
    monkeypatch.setattr(extra, "_PACKAGES", ["a_library_that_is_missing"])
    extra.require_lab()
    assert "Setting up the lab" in capfd.readouterr().err
    (clone / "constraints.txt").write_text("# changed\n")
    subprocess.run(launcher(clone), check=True)
    asked = [line.split()[-1] for line in (clone / "installs").read_text().splitlines()]
    assert asked == [".", ".[lab]", ".[lab]"]


def test_an_installed_copy_without_the_lab_names_the_command(monkeypatch):
    monkeypatch.setattr(extra, "_PACKAGES", ["a_library_that_is_missing"])
    with pytest.raises(Failure, match=r'-m pip install "\.\[lab\]"'):
        extra.require_lab()
