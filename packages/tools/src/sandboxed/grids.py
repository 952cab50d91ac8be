"""Reads a file into rows of cells, by their number in the file, before anything is made of them."""
import collections
import csv
import io
import json
import pathlib
import zipfile

from cells import Unreadable

LARGEST_BYTES = 100 * 2**20
DELIMITERS = ["\t", ";", ",", "|"]
csv.field_size_limit(LARGEST_BYTES)


def read_grid(path, options, notes):
    """Gives the rows, and the header's number where the format settles it."""
    file = pathlib.Path(path)
    if not file.is_file():
        raise Unreadable(f"{path} is not a file.")
    if file.stat().st_size > LARGEST_BYTES:
        raise Unreadable(f"{path} is over {LARGEST_BYTES // 2**20} MiB. Read it in chunks with pandas itself.")
    suffix = file.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise Unreadable(f"{path} is in a format that is not read. Save it as .xlsx or CSV.")
    if suffix in (".xlsx", ".xlsm"):
        return sheet_rows(file, options, notes), None

    encoding = options.get("encoding") or "utf-8-sig"
    try:
        text = file.read_text(encoding)
    except (UnicodeError, LookupError):
        raise Unreadable(f"{path} is not {encoding} text. Set encoding, such as cp1252 or utf-16.") from None
    if "\0" in text:
        raise Unreadable(f"{path} is not {encoding} text. Set encoding, such as utf-16-le.")
    if suffix in (".json", ".jsonl", ".ndjson"):
        options["decimal"] = options.get("decimal") or "."
        return json_rows(text, options, notes), 0
    return delimited_rows(text, options), None


def delimited_rows(text, options):
    first, _, rest = text.partition("\n")
    if first.lower().startswith("sep=") and len(first) == 5:
        delimiter, text = first[4], f"\n{rest}"
    else:
        delimiter = max(DELIMITERS, key=lambda candidate: regularity(text[:65536], candidate))
    if delimiter == ",":
        options["decimal"] = options.get("decimal") or "."

    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows, line = {}, 1
    for cells in reader:
        rows[line], line = cells, reader.line_num + 1
    # An unclosed quote swallows the rest of the file into one cell.
    last = max(rows, default=0)
    if text.count('"') % 2 and any("\n" in cell for cell in rows.get(last, [])):
        raise Unreadable(f"A quotation mark in row {last} is never closed. Close or double it.")
    return rows


def regularity(sample, delimiter):
    """How many rows the delimiter splits into the commonest number of cells."""
    rows = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    widths = collections.Counter(len(cells) for cells in rows if len(cells) > 1)
    # With none found, it is a one-column CSV.
    return max(widths.values(), default=0.5 if delimiter == "," else 0)


def sheet_rows(file, options, notes):
    import openpyxl

    try:
        book = openpyxl.load_workbook(file, data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError):
        raise Unreadable(f"{file} is not an xlsx workbook, or has a password. Save it again as .xlsx.") from None
    filled = [sheet for sheet in book.worksheets if any(any(row) for row in sheet.values)]
    shown = [sheet for sheet in filled if sheet.sheet_state == "visible"] or book.worksheets
    name = options.get("sheet") or max(shown, key=lambda sheet: sheet.max_row * sheet.max_column).title
    if name not in book.sheetnames:
        raise Unreadable(f"There is no sheet {name!r}. Set sheet to one of {book.sheetnames}.")
    if len(filled) > 1:
        notes.append(f"This is the sheet {name!r}, of {[sheet.title for sheet in filled]}. Choose with sheet.")

    sheet = book[name]
    rows = {number: list(cells) for number, cells in enumerate(sheet.values, 1)}
    # A cell merged downwards holds for each of its rows.
    for span in sheet.merged_cells.ranges:
        for number in range(span.min_row + 1, span.max_row + 1):
            rows[number][span.min_col - 1] = rows[span.min_row][span.min_col - 1]
    formulas = openpyxl.load_workbook(file, read_only=True)[name].iter_rows()
    unsaved = [cell for row in formulas for cell in row if cell.data_type == "f" and sheet[cell.coordinate].value is None]
    if unsaved:
        notes.append(f"{len(unsaved)} formulas, from {unsaved[0].coordinate}, have no saved value and count as missing.")
    return rows


def json_rows(text, options, notes):
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        try:
            data = [json.loads(line) for line in text.split("\n") if line.strip()]
        except json.JSONDecodeError:
            raise Unreadable(f"It is not JSON: {error}. Mend that line.") from None

    records = records_in(data, options, notes) if isinstance(data, dict) else data
    if not isinstance(records, list):
        raise Unreadable("The JSON is one value, not a list of records.")
    if all(isinstance(record, list) for record in records):
        rows = records
    else:
        flat = [flattened(record if isinstance(record, dict) else {"value": record}) for record in records]
        names = list({name: None for record in flat for name in record})
        rows = [names, *([record.get(name) for name in names] for record in flat)]
    return {
        number: [json.dumps(cell) if isinstance(cell, (list, dict)) else cell for cell in cells]
        for number, cells in enumerate(rows)
    }


def records_in(data, options, notes):
    """Records under a key, a list for each column, or records by their ids."""
    lists = {key: value for key, value in flattened(data).items() if isinstance(value, list)}
    tables = [key for key, value in lists.items() if value and isinstance(value[0], (dict, list))]
    if tables:
        key = options.get("sheet") or max(tables, key=lambda key: len(lists[key]))
        if key not in tables:
            raise Unreadable(f"There are no records under {key!r}. Set sheet to one of {tables}.")
        if len(tables) > 1:
            notes.append(f"These are the records under {key!r}, of {tables}. Choose with sheet.")
        is_split = isinstance(lists[key][0], list) and "columns" in lists
        return [lists["columns"], *lists[key]] if is_split else lists[key]
    if len(lists) == len(data) and len({len(value) for value in lists.values()}) == 1:
        return [list(lists), *map(list, zip(*lists.values()))]
    if all(isinstance(value, dict) for value in data.values()):
        return [{"key": key, **value} for key, value in data.items()]
    return [data]


def flattened(record, prefix=""):
    flat = {}
    for key, value in record.items():
        flat.update(flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value})
    return flat
