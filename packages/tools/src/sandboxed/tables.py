"""Finds the table among a file's rows."""
import collections
import re

import pandas as pd

from cells import Unreadable, is_date, is_number, tidy, typed
from grids import read_grid

TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum):?", re.I)
NOTE = re.compile(r"#|\*|(notes?|sources?|generated|exported|page)\b|\(?\d+ rows?\b", re.I)


def load_table(path, *, sheet=None, header_row=None, decimal=None, day_first=None, encoding=None, raw=False):
    """Gives a DataFrame, and sentences on all that was left out or interpreted. `raw` leaves cells as they are."""
    options = {"sheet": sheet, "decimal": decimal, "day_first": day_first, "encoding": encoding}
    notes = []
    grid, known_header = read_grid(path, options, notes)
    rows = {number: cells for number, cells in grid.items() if any(str(cell).strip() for cell in cells if cell is not None)}
    if not rows:
        raise Unreadable(f"{path} holds no data.")

    if known_header is None:
        header, body = split_off_header(rows, header_row, notes)
        body = without_furniture(header, body, notes)
    else:
        header, body = rows.pop(min(rows)), rows
    frame = frame_of(header, body, notes)
    if not raw:
        frame = pd.DataFrame({name: typed(cleaned(frame[name]), options, notes) for name in frame}, index=frame.index)
    return frame.reset_index(drop=True), notes


def filled(cells):
    return [cell for cell in map(tidy, cells) if cell is not None]


def split_off_header(rows, header_row, notes):
    """The header is the first row that is about as full as the table's. 0 means that there is none."""
    if header_row is None:
        top = list(rows)[:100]
        widths = collections.Counter(len(filled(rows[number])) for number in top)
        width = max(widths, key=lambda width: width * widths[width])
        full = [number for number in top if len(filled(rows[number])) >= width - width // 4]
        header_row = next((number for number in full if not str(rows[number][0]).startswith("# ")), full[0])
        values = [cell for cell in filled(rows[header_row]) if is_number(cell) or is_date(cell)]
        if any(is_number(cell) and not re.fullmatch(r"\d{4}", str(cell)) for cell in values):
            raise Unreadable(
                f"Row {header_row} holds {values[0]!r}, so it may be data and not a header. "
                "Set header_row to the header's row, or to 0 if there is none."
            )
    if header_row and header_row not in rows:
        raise Unreadable(f"Row {header_row} is empty, so it cannot be the header.")

    leave_out({number: cells for number, cells in rows.items() if number < header_row}, "above the header", notes)
    return rows.get(header_row, []), {number: cells for number, cells in rows.items() if number > header_row}


def without_furniture(header, body, notes):
    """Repeated headers, and the totals and remarks under a table, would be counted as data."""
    repeats = {number: cells for number, cells in body.items() if cells == header}
    footer = {}
    for number in reversed(body):
        cells = filled(body[number])
        lead = str(cells[0]) if cells else ""
        is_apart = number - 1 not in body or len(body[number]) < len(header) or NOTE.match(lead)
        is_remark = len(cells) == 1 and len(filled(header)) > 1 and is_apart and not is_number(cells[0])
        is_total = TOTAL.fullmatch(lead) and len(cells) > 1 and all(map(is_number, cells[1:]))
        if not is_remark and not is_total:
            break
        footer[number] = body[number]
    units = {number: body[number] for number in list(body)[:1] if is_units_row(body[number], list(body.values())[1:20])}
    leave_out(units, "of units", notes)
    leave_out(repeats, "that repeat the header", notes)
    leave_out(dict(sorted(footer.items())), "of totals or remarks at the end", notes)

    furniture = {*units, *repeats, *footer}
    kept = {number: cells for number, cells in body.items() if number not in furniture}
    totals = [number for number, cells in kept.items() if isinstance(cells[0], str) and TOTAL.fullmatch(cells[0].strip().rpartition(" ")[2])]
    if totals:
        notes.append(f"Rows {totals[:5]} look like totals and were kept. Leave them out before you add up.")
    return kept


def is_units_row(cells, below):
    """Short labels with no number among them, each above a column of numbers."""
    labels = {position: cell for position, cell in enumerate(map(tidy, cells)) if cell is not None}
    under = [[tidy(row[position]) for row in below if position < len(row)] for position in labels]
    are_labels = all(isinstance(cell, str) and len(cell) <= 12 and not is_number(cell) for cell in labels.values())
    return bool(labels) and are_labels and all(filled(column) and all(map(is_number, filled(column))) for column in under)


def leave_out(rows, why, notes):
    if rows:
        first = " ".join(map(str, filled(next(iter(rows.values())))))[:80]
        notes.append(f"Left out rows {list(rows)[:10]} {why}: {first!r}.")


def frame_of(header, body, notes):
    for number, cells in body.items():
        if header and len(cells) > len(header) and filled(cells[len(header) :]):
            raise Unreadable(
                f"Row {number} has {len(cells)} cells and the header {len(header)}. "
                "Put quotes round a value that holds the delimiter, or set header_row."
            )
    named = len(filled(header))
    short = [number for number, cells in body.items() if len(cells) < named]
    if short:
        notes.append(f"Rows {short[:10]} have fewer cells than the header. The last ones count as missing.")

    grid = pd.DataFrame(list(body.values()), index=list(body), dtype=object)
    grid = grid.reindex(columns=range(max(len(header), grid.shape[1])))
    columns = {}
    for position in grid:
        title = " ".join(str(header[position]).split()) if position < len(header) and header[position] is not None else ""
        if not title and cleaned(grid[position]).isna().all():
            continue
        name = title or f"column_{position + 1}"
        if name in columns:
            name = f"{name}_{position + 1}"
            notes.append(f"{title} names more than one column. The next is {name}.")
        columns[name] = grid[position]
    return pd.DataFrame(columns, index=grid.index)


def cleaned(cells):
    return pd.Series([tidy(cell) for cell in cells], index=cells.index, name=cells.name, dtype=object)
