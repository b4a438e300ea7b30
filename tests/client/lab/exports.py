"""Writes classes' folders and zips."""

import io
import zipfile

BOT = "1 / 0\ndef move(view): return 'stand'\n"
CHART = ",2,3,4,5,6,7,8,9,10,A\n16,S,S,S,S,S,H,H,H,H,H\n"
PACKINGS = ("folder", "zip", "zipped folder", "Dropbox's zip")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def write(folder, files):
    """A name that ends in a slash is an empty folder's."""
    for name, content in files.items():
        path = folder / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def packed_as(packing, folder, files):
    """The path that a teacher would name."""
    if packing == "folder":
        return write(folder / "class", files)
    if packing == "zipped folder":
        files = {f"Week 3/{name}": content for name, content in files.items()}
    top = {"/": ""} if packing == "Dropbox's zip" else {}
    return write(folder, {"a.zip": zipped(top | files)}) / "a.zip"
