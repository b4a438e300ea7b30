"""Reads the sheets of an Excel workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterable
from pathlib import Path

from upcard_client.storage.text_files import FileError, read_bytes

MAX_BYTES = 8 * 2**20
MAX_ROWS, MAX_COLUMNS = 2000, 64


def read_sheets(path: Path) -> dict[str, str]:
    """Each visible sheet by its name, as text with tabs between cells. Raises `FileError`."""
    import openpyxl  # here, because it is slow to import

    file = io.BytesIO(read_bytes(path, MAX_BYTES))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_BYTES // 2**20} MiB")
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            return {
                sheet.title: _text(sheet.iter_rows(1, MAX_ROWS, 1, MAX_COLUMNS, values_only=True))
                for sheet in book.worksheets
                if sheet.sheet_state == "visible"
            }
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise FileError(
            f"cannot be read as a workbook ({str(error)[:80]}). "
            "Save the chart alone, with no password, as .xlsx or .csv."
        ) from None


def _text(rows: Iterable[Iterable[object]]) -> str:
    cells = (("" if cell is None else " ".join(str(cell).split()) for cell in row) for row in rows)
    return "\n".join("\t".join(row).rstrip() for row in cells)
