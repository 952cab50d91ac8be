"""Describes one table for the model."""
import pandas as pd

from cells import Unreadable
from tables import load_table

MOST_COLUMNS = 80


def main(request):
    try:
        frame, notes = load_table(**request)
    except Unreadable as error:
        print(error)
        return {"ok": False}

    print(f"{len(frame)} rows, {frame.shape[1]} columns, {frame.duplicated().sum()} duplicate rows (kept).")
    for name in frame.columns[:MOST_COLUMNS]:
        missing = frame[name].isna().sum()
        print(f"- {name}: {describe(frame[name].dropna())}" + (f"; {missing} missing" if missing else ""))
    for note in notes:
        print(note)
    print("First rows:")
    print(head(frame), end="")
    return {"ok": True, "rows": len(frame)}


def head(frame):
    return frame.iloc[:5, :MOST_COLUMNS].astype(str).apply(lambda cells: cells.str[:60]).to_csv(index=False)


def describe(cells):
    if cells.empty:
        return "empty"
    if pd.api.types.is_bool_dtype(cells):
        return f"true or false, {cells.sum()} true"
    if pd.api.types.is_datetime64_any_dtype(cells):
        return f"dates, {cells.min()} to {cells.max()}".replace(" 00:00:00", "")
    if pd.api.types.is_numeric_dtype(cells):
        figures = {"min": cells.min(), "median": cells.median(), "max": cells.max(), "sum": cells.sum()}
        return "numbers, " + ", ".join(f"{name} {value:.12g}" for name, value in figures.items())

    counts = cells.astype(str).value_counts(sort=False).sort_values(ascending=False, kind="stable")
    commonest = ", ".join(f"{value[:40]!r} ×{count}" for value, count in counts.head(5).items())
    twins = len(counts) - counts.index.str.normalize("NFKC").str.casefold().str.strip(" .").nunique()
    return f"text, {len(counts)} distinct ({commonest})" + (f", {twins} differing only in case or punctuation" if twins else "")
