"""The README, the docs and the help say only what the product does."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from tests.end_to_end.installs import TESTING_PAGE, pass_the_testing_page
from upcard_client.cli.main import blackjack

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUNNERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands_under(group, path=()):
    yield path, group
    if isinstance(group, click.Group):
        context = click.Context(group)
        for name in group.list_commands(context):
            yield from commands_under(group.get_command(context, name), (*path, name))


COMMANDS = dict(commands_under(blackjack))


def check_flags(line):
    words = shlex.split(re.split(r"  +| [|>&#]", line)[0])
    path = max((path for path in COMMANDS if [*path] == words[: len(path)]), key=len)
    command, rest = COMMANDS[path], words[len(path) :]
    context = click.Context(command, **blackjack.context_settings)
    _, left_over, _ = command.make_parser(context).parse_args(rest)
    assert not left_over or (path and isinstance(command, click.Group)), line


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if RUNNERS.keys() & dict(blocks(page)) and page != TESTING_PAGE],
    ids=lambda page: page.name,
)
@pytest.mark.skipif(sys.platform == "win32", reason="they are written for a POSIX shell")
def test_the_examples_run(page, tmp_path, charts):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, code in blocks(page):
        if language in RUNNERS:
            result = subprocess.run(
                [*RUNNERS[language], code],
                cwd=tmp_path,
                env=os.environ | {"PATH": path},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
            )
            assert result.returncode == 0, f"{code}\n{result.stderr}"


def test_the_testing_pages_examples_pass_and_touch_no_data_folder(tmp_path, data):
    pass_the_testing_page(
        sys.executable, tmp_path, "-p", "pytest_upcard", "-W", "error::ResourceWarning"
    )
    assert not data.exists()


def test_commands_that_need_a_person_or_a_network_have_real_flags():
    code = "".join(code for page in PAGES for kind, code in blocks(page) if kind == "text")
    lines = re.findall(r"^(?:\$ |\./bin/)?blackjack( .*|$)", code.replace("\\\n", ""), re.M)
    assert len(lines) > 10
    for line in lines:
        check_flags(line)


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_every_help_has_examples_with_real_flags(path):
    examples = re.findall(r"^  blackjack( .*|$)", COMMANDS[path].epilog or "", re.M)
    assert examples
    for example in examples:
        check_flags(example)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8") if anchor else "", re.M)
        anchors = [re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in headings]
        assert not anchor or anchor in anchors, f"{file}#{anchor}"
