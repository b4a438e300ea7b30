"""What holds for the page's files, with no browser."""

import gzip

from upcard_client.host.web import WEB_FOLDER


def test_all_the_files_come_to_under_80_kb_compressed():
    files = [path for path in WEB_FOLDER.rglob("*") if path.is_file()]
    assert sum(len(gzip.compress(path.read_bytes())) for path in files) < 80_000
