"""Installs Upcard outside the checkout, and hosts, joins and tests with what was installed."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from tests.processes import records

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "client" / "upcard_client" / "web"
TESTING_PAGE = ROOT / "docs" / "testing.md"
SCRIPTS = "Scripts" if os.name == "nt" else "bin"


def run(*command, **options):
    result = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", timeout=600, **options
    )
    assert result.returncode == 0, f"{command} failed:\n{result.stdout}{result.stderr}"
    return result.stdout


def build(folder):
    """What there is to install from. The wheel is built from the sdist, as an index would."""
    run(sys.executable, "-m", "uv", "build", "--out-dir", folder, ROOT)
    return {
        "wheel": next(folder.glob("*.whl")),
        "sdist": next(folder.glob("*.tar.gz")),
        "git URL": f"git+{ROOT.as_uri()}",
    }


def with_pip(source, folder):
    run(sys.executable, "-m", "venv", folder / "venv")
    run(folder / "venv" / SCRIPTS / "python", "-m", "pip", "install", source, cwd=folder)
    return folder / "venv" / SCRIPTS / "blackjack"


def with_pipx(source, folder):
    pipx = with_pip("pipx", folder).with_name("pipx")
    homes = {f"PIPX_{name}": str(folder / name) for name in ("HOME", "BIN_DIR", "MAN_DIR")}
    run(pipx, "install", source, cwd=folder, env=os.environ | homes)
    return folder / "BIN_DIR" / "blackjack"


def fetch_the_page(url):
    """The wheel serves every file that the checkout's page has."""
    fetch = build_opener(ProxyHandler({})).open
    assert all(b"<html" in fetch(url + page).read() for page in ("", "tv"))
    files = [path for path in PAGE.rglob("*") if path.suffix in (".js", ".css", ".svg")]
    assert files
    for path in files:
        assert fetch(url + path.relative_to(PAGE).as_posix()).read() == path.read_bytes(), path


def host_and_join(blackjack, folder):
    def as_user(name):
        own = {"BLACKJACK_DATA": str(folder / name), "BLACKJACK_DISCOVERY": "off", "PYTHONPATH": ""}
        return {"cwd": folder, "env": os.environ | own}

    assert "casino" in run(blackjack, "rules", **as_user("ada"))
    table = ["--bind", "127.0.0.1", "--port", "0", "--pace", "instant", "--wait-for", "3"]
    command = [blackjack, "host", *table, "--bots", "1", "--name", "ada"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes, **as_user("ada")) as host:
        try:
            host.stdin.write("s\n" * 100)
            host.stdin.flush()
            address = next(m[1] for line in host.stdout if (m := re.search(r"join (\S+)", line)))
            fetch_the_page(f"http://{address}/")
            guest = ["--name", "lin", "--rounds", 2, "--json"]
            played = run(blackjack, "join", address, *guest, input="s\n" * 2, **as_user("lin"))
        finally:
            host.kill()
    rounds = records(played)
    assert len(rounds) == 2, played
    assert all({"ada", "lin"} < {seat["name"] for seat in each["seats"]} for each in rounds), played


def pass_the_testing_page(python, folder, *options):
    """The page's examples pass, with no pytest configuration."""
    examples = re.findall(r"```python\n(.*?)```", TESTING_PAGE.read_text("utf-8"), re.DOTALL)
    (folder / "test_page.py").write_text(code := "\n".join(examples), "utf-8")
    report = run(python, "-m", "pytest", *options, "test_page.py", cwd=folder)
    assert f"{code.count('def test_')} passed" in report, report


def use_the_fixture(blackjack, folder):
    python = blackjack.with_name("python")
    run(python, "-c", "import upcard_client.testing", cwd=folder)  # this needs no pytest
    run(python, "-m", "pip", "install", "pytest", "pytest-asyncio")
    pass_the_testing_page(python, folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="the sdist, a git URL and pipx as well")
    everything = parser.parse_args().all
    installers = {"pip": with_pip, "pipx": with_pipx}
    with tempfile.TemporaryDirectory() as scratch:
        sources = build(Path(scratch))
        for kind in sources if everything else ["wheel"]:
            for installer in installers if everything else ["pip"]:
                folder = Path(tempfile.mkdtemp(dir=scratch))
                blackjack = installers[installer](sources[kind], folder)
                host_and_join(blackjack, folder)
                print(
                    f"The {kind}, installed by {installer}, serves the page and plays a table.",
                    flush=True,
                )
                if installer == "pip":
                    use_the_fixture(blackjack, folder)
                    print("Its pytest fixture passes the examples of docs/testing.md.", flush=True)


if __name__ == "__main__":
    main()
