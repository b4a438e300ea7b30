"""What holds for the page's files, with no browser."""

import gzip
import re
from pathlib import Path

import pytest

import upcard_client

WEB = Path(upcard_client.__file__).with_name("web")


def imported_by(module: Path) -> set[Path]:
    names = re.findall(r'^(?:import|\}).* from "(.+)";$', module.read_text("utf-8"), re.MULTILINE)
    direct = {(module.parent / name).resolve() for name in names}
    return direct.union(*map(imported_by, direct))


@pytest.mark.parametrize("page", ["index.html", "tv.html"])
def test_a_page_preloads_exactly_the_modules_that_it_needs(page):
    html = (WEB / page).read_text("utf-8")
    (entry,) = re.findall(r'<script type="module" src="(.+?)"', html)
    preloaded = re.findall(r'"modulepreload" href="(.+?)"', html)
    assert {(WEB / name).resolve() for name in preloaded} == imported_by(WEB / entry)


def test_all_the_files_come_to_under_80_kb_compressed():
    files = [path for path in WEB.rglob("*") if path.is_file()]
    assert sum(len(gzip.compress(path.read_bytes())) for path in files) < 80_000
