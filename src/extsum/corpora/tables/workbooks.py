"""The cells of Excel workbooks, as Excel shows them."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from extsum.corpora.files import Entry, too_large
from extsum.errors import InputError
from extsum.text.limits import MAX_WHOLE_BYTES

CELL_LIMIT = 32_767

Grid = Iterator[tuple[int, list[Any]]]


def sheets(entry: Entry) -> Iterator[tuple[str, Grid]]:
    """Yield each visible sheet's name, and its rows with their numbers."""
    import openpyxl

    with entry.seekable() as stream:
        if not zipfile.is_zipfile(stream):
            raise InputError(
                f"{entry.where} is cut off, has a password, or is in a format other than .xlsx. "
                "Save it as .xlsx or as CSV."
            )
        if sum(part.file_size for part in zipfile.ZipFile(stream).infolist()) > MAX_WHOLE_BYTES:
            raise too_large(f"{entry.where}, once unpacked,", MAX_WHOLE_BYTES)
        try:
            with warnings.catch_warnings(action="ignore"):  # openpyxl warns of unknown styles
                book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        except Exception as error:  # openpyxl passes on whatever its parsers raise
            raise _damaged(entry.where, error) from None
        with closing(book):
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    yield sheet.title, _rows(sheet, entry.where)


def _damaged(where: str, error: Exception) -> InputError:
    return InputError(f"{where} is damaged, or is not an .xlsx workbook ({error})")


def _rows(sheet: Any, where: str) -> Grid:
    sheet.reset_dimensions()  # some programs state a wrong size, which would hide rows
    try:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            yield number, list(map(_value, cells))
    except (SyntaxError, ValueError, LookupError) as error:
        raise _damaged(where, error) from None


def _value(cell: Any) -> Any:
    if cell.data_type == "e":  # such as #N/A
        return None
    if isinstance(cell.value, str):  # Excel stores a control character as a code like _x000D_
        return re.sub("_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), cell.value)
    if type(cell.value) is int and re.fullmatch("0+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))  # 7, shown as 007
    return cell.value
