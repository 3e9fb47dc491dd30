"""The sheets of a workbook, as CSV files for the same reading as any other."""

import csv
import io
from typing import TYPE_CHECKING

from maritime_sql.errors import InputError, option_name
from maritime_sql.ingest.dialect import find_dialect
from maritime_sql.ingest.files import File, Scratch
from maritime_sql.ingest.folders import Skipped

if TYPE_CHECKING:
    import pyarrow


def sheets(file: File, wanted: str | None, scratch: Scratch, skipped: Skipped) -> list[File]:
    """The wanted sheet, or else the longest and every other with its header."""
    try:
        import fastexcel
    except ImportError:
        raise InputError(
            f"{file.label} is a workbook, which needs fastexcel: pip install 'maritime-sql[excel]'."
        ) from None
    try:
        book = fastexcel.read_excel(file.path.read_bytes())
        if wanted is not None and wanted not in book.sheet_names:
            raise InputError(
                f"{option_name('sheet')}: {file.label} has no sheet {wanted!r}. "
                f"It has: {', '.join(book.sheet_names)}."
            )
        cells = {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string", eager=True)
            for name in ([wanted] if wanted else book.sheet_names)
        }
    except fastexcel.FastExcelError as error:
        raise InputError(f"Cannot read the workbook {file.label}: {str(error).splitlines()[0]}") from error
    names = sorted((name for name in cells if cells[name].num_rows), key=lambda name: -cells[name].num_rows)
    copies = {
        name: _as_csv(
            file._replace(label=f"{file.label}[{name}]") if names[1:] else file, cells[name], scratch
        )
        for name in names
    }
    headers = {name: dialect.names for name, copy in copies.items() if (dialect := find_dialect(copy, "\t"))}
    longest = next(iter(headers.values()), None)
    others = [name for name, header in headers.items() if header != longest]
    skipped |= {
        copies[name].label: f"a sheet with other columns; see {option_name('sheet')}" for name in others
    }
    if longest is None:
        skipped[file.label] = "empty"
    return [copies[name] for name in cells if name in headers and name not in others]


def _as_csv(sheet: File, cells: "pyarrow.RecordBatch", scratch: Scratch) -> File:
    with scratch.writing() as copy, io.TextIOWrapper(copy, "utf-8", newline="") as text:
        # The extra, empty cell lets even a sheet of one column show its delimiter.
        columns = [column.to_pylist() for column in cells.columns] + [[None] * cells.num_rows] * (
            cells.num_columns < 2
        )
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(zip(*columns, strict=True))
    return sheet.copied_to(copy)
