"""Gives a column of cells its type, and says what had to be interpreted. What could mean two things is never guessed."""
import datetime
import functools
import re
import unicodedata

import pandas as pd

MISSING = {"", "n/a", "#n/a", "nan", "null", "-", "–", "—", "#div/0!", "#value!", "#ref!", "#name?", "#num!"}
# Missing only among numbers and dates: NA is also North America.
MISSING_VALUE = {"na", "none", "nil", "--", "?", "."}
TRUTHS = {"true": True, "false": False, "yes": True, "no": False}
UNIT = r"[$€£¥₹%]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD"
NUMBER = re.compile(rf"(\()?([-+])? ?({UNIT})? ?([-+])?([.,]?\d[\d.,' ]*?)([eE][-+]?\d+)? ?({UNIT})?(-)?(?(1)\))")
PLAIN_INTEGER = re.compile(r"-?(0|[1-9]\d{0,14})", re.A)
PLAIN_DECIMAL = re.compile(rf"{PLAIN_INTEGER.pattern}(\.\d+)?", re.A)
DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?"),
}
TIME = r"(?:[T ,]+\d{1,2}:\d\d.*)?"
ISO_DATE = re.compile(rf"\d{{4}}([-/.])\d\d?\1\d\d?{TIME}")
NUMERIC_DATE = re.compile(rf"(\d\d?)([-/]|\.(?=\d\d?\.\d{{4}}|\d\d\.\d\d))(\d\d?)\2(\d{{4}}|\d\d){TIME}")
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = r"\d\d?(?:st|nd|rd|th)?"
WORDED_DATE = re.compile(rf"(?:[a-z]+, )?(?:{DAY}[- ]{MONTH}|{MONTH} {DAY}),?[- ](?:\d{{4}}|\d\d){TIME}", re.I)
ZONE = re.compile(r":\d\d(\.\d+)? ?(Z|UTC|[-+]\d\d(:?\d\d)?)$")
DATE_NAME = re.compile(r"(?<![Tt]o.)(?<![A-Za-z])(?i:date|datum)$|[a-z](?<!To)Date$")
# 1970 to 2064, as spreadsheets count.
SERIAL_DAYS = (25569, 60000)


class Unreadable(Exception):
    """Its message names the cause and the next step."""


def tidy(cell):
    if not isinstance(cell, str):
        return cell
    if not cell.isascii():
        # macOS keeps an accent apart from its letter, which would split one category into two that look the same.
        cell = re.sub("[\u00a0\u202f\u2009]", " ", unicodedata.normalize("NFC", cell)).strip().strip("\u200b\ufeff")
    text = cell.strip()
    return None if text.lower() in MISSING else text


def typed(cells, options, notes):
    """`cells` is a named Series, whose index is each cell's row in the file."""
    values = {cell for cell in cells.dropna().unique() if str(cell).lower() not in MISSING_VALUE}
    if not values:
        return cells
    if all(str(value).lower() in TRUTHS for value in values):
        return cells.map(lambda cell: TRUTHS.get(str(cell).lower())).astype("boolean")

    # Most columns of numbers need no interpreting, and this way is several times quicker.
    plain = PLAIN_DECIMAL if options.get("decimal") == "." else PLAIN_INTEGER
    if all(isinstance(value, str) and plain.fullmatch(value) for value in values):
        return finished(pd.to_numeric(cells.where(cells.isin(values))), notes)

    for kind, fits, convert in [("numbers", is_number, numbers), ("dates", is_date, dates)]:
        misfits = {value for value in values if not fits(value)}
        if not misfits:
            return convert(cells.where(cells.isin(values)), options, notes)
        if cells.isin(misfits).sum() < cells.count() / 2:
            notes.append(f"{cells.name} is left as text. It holds {kind}, but for {example(cells, misfits)}.")
    return cells.map(str, na_action="ignore")


def example(cells, values):
    row = cells.isin(values).idxmax()
    return f"{str(cells[row])[:60]!r} in row {row}"


@functools.lru_cache(maxsize=2**18)
def parts_of(text):
    return NUMBER.fullmatch(unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'"))


def is_number(value):
    if not isinstance(value, str):
        return isinstance(value, (int, float))
    if not any(map(str.isdigit, value[:8])):
        return False
    parts = parts_of(value)
    # A leading zero, or more digits than a float keeps, marks a code.
    if not parts or re.fullmatch(r"0\d+|\d{16,}", parts[5]):
        return False
    return any(pattern.fullmatch(parts[5]) for pattern in DIGITS.values())


def numbers(cells, options, notes):
    parsed = {value: parts_of(value) for value in cells.dropna().unique() if isinstance(value, str)}
    units = {parts[3] or parts[7] for parts in parsed.values()} - {None}
    if len(units) > 1:
        notes.append(f"{cells.name} is left as text, because it mixes {' and '.join(sorted(units))}.")
        return cells
    if units:
        notes.append(f"{cells.name} is in {units.pop()}.")

    mark = decimal_mark(cells, parsed, options, notes)
    amounts = {value: amount(parts, mark) for value, parts in parsed.items()}
    return finished(pd.to_numeric(cells.map(lambda cell: amounts.get(cell, cell), na_action="ignore")), notes)


def finished(column, notes):
    if DATE_NAME.search(column.name) and column.dropna().between(*SERIAL_DAYS).all():
        notes.append(f"{column.name} holds a spreadsheet's day numbers, read as dates.")
        return pd.to_datetime(column, unit="D", origin="1899-12-30").dt.round("s")
    return column.astype("int64") if (column % 1 == 0).all() and column.abs().max() < 2**53 else column


def decimal_mark(cells, parsed, options, notes):
    misfits = {
        mark: {value for value, parts in parsed.items() if not pattern.fullmatch(parts[5])}
        for mark, pattern in DIGITS.items()
    }
    possible = [mark for mark in DIGITS if not misfits[mark]]
    if not possible:
        shown = " and ".join(example(cells, values) for values in misfits.values())
        raise Unreadable(f"{cells.name} mixes decimal marks: {shown}. Mend the file, or load it with raw.")
    doubtful = {value for value, parts in parsed.items() if re.search("[.,]", parts[5])}
    if len(possible) == 1 or not doubtful:
        return possible[0]
    if options.get("decimal"):
        if any("," in value for value in doubtful):
            notes.append(f"{cells.name} has {example(cells, doubtful)}, read with decimal {options['decimal']!r}.")
        return options["decimal"]
    raise Unreadable(
        f'{cells.name} has {example(cells, doubtful)}, where the mark may be for decimals or thousands. Set decimal to "." or ",".'
    )


def amount(parts, mark):
    digits = re.sub(rf"[^\d{mark}]", "", parts[5]).replace(",", ".") + (parts[6] or "")
    value = int(digits) if digits.isdigit() else float(digits)
    return -value if parts[1] or "-" in (parts[2], parts[4], parts[8]) else value


def is_date(value):
    if not isinstance(value, str):
        return isinstance(value, datetime.date)
    return any(pattern.fullmatch(value) for pattern in (ISO_DATE, NUMERIC_DATE, WORDED_DATE))


def dates(cells, options, notes):
    values = cells.dropna().unique()
    numeric = {value: parts for value in values if (parts := NUMERIC_DATE.fullmatch(str(value)))}
    day_first = is_day_first(cells, numeric, options)
    if numeric:
        notes.append(f"{cells.name} has the {'day' if day_first else 'month'} first.")

    moments = {value: moment(value, numeric.get(value), day_first) for value in values}
    impossible = {value for value in values if moments[value] is None}
    if impossible:
        notes.append(f"{cells.name} is left as text: {example(cells, impossible)} is not a date.")
        return cells
    has_zones = any(ZONE.search(str(value)) for value in values)
    if has_zones:
        notes.append(f"{cells.name} is in UTC.")
    return pd.to_datetime(cells.map(moments.get, na_action="ignore"), utc=has_zones)


def is_day_first(cells, numeric, options):
    day_first = {value for value, parts in numeric.items() if int(parts[1]) > 12}
    month_first = {value for value, parts in numeric.items() if int(parts[3]) > 12} - day_first
    if day_first and month_first:
        shown = f"{example(cells, day_first)} and {example(cells, month_first)}"
        raise Unreadable(f"{cells.name} mixes date orders: {shown}. Mend the file, or load it with raw.")
    doubtful = {value for value, parts in numeric.items() if int(parts[1]) != int(parts[3])}
    if day_first or month_first or not doubtful:
        return bool(day_first)
    if options.get("day_first") is not None:
        return options["day_first"]
    raise Unreadable(
        f"{cells.name} has {example(cells, doubtful)}, where the day or the month may be first. Set day_first to true or false."
    )


def moment(value, parts, day_first):
    if parts:
        day, month = (parts[1], parts[3]) if day_first else (parts[3], parts[1])
        year = datetime.datetime.strptime(parts[4], "%Y" if len(parts[4]) == 4 else "%y").year
        value = f"{year}-{month:0>2}-{day:0>2}{value[parts.end(4):].replace(',', '')}"
    try:
        stamp = pd.Timestamp(value)
        return stamp if pd.Timestamp.min.year < stamp.year < pd.Timestamp.max.year else None
    except ValueError:
        return None
