"""What holds for the page's files, with no browser."""

import gzip
import re

import pytest

from upcard_client.host.web import WEB_FOLDER

REFERENCE = re.compile(r'(?:href=|src=|url\(|^(?:import .*|\}) from )"([^"]+)"', re.MULTILINE)


def fetched_by(page):
    files = [WEB_FOLDER / page]
    for file in files:
        named = (
            (file.parent / name).resolve() for name in REFERENCE.findall(file.read_text("utf-8"))
        )
        files.extend(path for path in dict.fromkeys(named) if path not in files)
    return files


@pytest.mark.parametrize("page", ["index.html", "tv.html"])
def test_a_first_visit_is_under_80_kb_compressed_and_has_none_of_the_hosts_part(page):
    files = fetched_by(page)
    assert {"card.js", "felt.svg"} <= {path.name for path in files}
    assert not [path for path in files if "host" in (path.stem, path.parent.name)]
    assert sum(len(gzip.compress(path.read_bytes())) for path in files) < 80_000
