"""Runs the model's code as a notebook runs a cell, and collects the figures that it leaves open."""
import ast
import base64
import io
import traceback
import warnings

import matplotlib

matplotlib.use("agg")
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from cells import Unreadable
from tables import load_table

MOST_CHARTS = 6
LONGEST_SIDE = 1400
STYLE = {
    "figure.figsize": (8, 4.5),
    "figure.constrained_layout.use": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titleweight": "bold",
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.alpha": 0.3,
    "legend.frameon": False,
    "date.converter": "concise",
    # Two prices in a title would otherwise be set as a formula.
    "text.parse_math": False,
    # Okabe and Ito's colours, which people with colour blindness can tell apart.
    "axes.prop_cycle": plt.cycler(color=["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#555555"]),
}


def main(request):
    plt.rcParams.update({key: value for key, value in STYLE.items() if key in plt.rcParams})
    pd.set_option("display.width", 200, "display.max_columns", 40, "display.max_rows", 100)
    warnings.filterwarnings("ignore", ".*(non-GUI|non-interactive|layout has changed)")
    try:
        run(request["code"], {"__name__": "__main__", "pd": pd, "np": np, "plt": plt, "load": load})
        figures = [plt.figure(number) for number in plt.get_fignums()]
        if len(figures) > MOST_CHARTS:
            print(f"Only the first {MOST_CHARTS} of {len(figures)} figures are shown.")
        return {"ok": True, "charts": [chart(figure) for figure in figures[:MOST_CHARTS]]}
    except (Exception, SystemExit) as error:
        lines = request["code"].split("\n")
        own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<code>"]
        places = [f"Line {frame.lineno}: {lines[frame.lineno - 1].strip()}\n" for frame in own]
        cause = [str(error)] if isinstance(error, Unreadable) else traceback.format_exception_only(type(error), error)
        print("".join(places + cause))
        return {"ok": False}


def load(path, **options):
    return load_table(path, **options)[0]


def run(code, scope):
    tree = ast.parse(code, "<code>")
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "<code>", "exec"), scope)
    value = eval(compile(ast.Expression(last.value), "<code>", "eval"), scope) if last else None
    if value is not None and not isinstance(value, matplotlib.artist.Artist):
        print(value)


def chart(figure):
    titles = [text.get_text() for text in figure.texts]
    titles += [axes.get_title(side) for axes in figure.axes for side in ("center", "left")]
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=min(130, LONGEST_SIDE / max(figure.get_size_inches())))
    return {"title": next(filter(None, titles), ""), "base64": base64.b64encode(image.getvalue()).decode()}
