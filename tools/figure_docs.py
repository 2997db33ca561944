"""Rewrite the tables of docs/figures.md and docs/exports.md: python -m tools.figure_docs

In figures.md, a table stands between `<!-- figures: SUBJECT ... -->` and `<!-- end -->`. The
figures of a subject that no table names are listed with `played_s`, so that none is left out.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from backpost.library.export import TABLES, Column, columns
from backpost.report.figure_columns import LEAGUE_PLACE
from backpost.report.figures import Figure, player_figures, team_figures

_DOCS = Path(__file__).resolve().parents[1] / "docs"
FIGURES_PAGE, EXPORTS_PAGE = _DOCS / "figures.md", _DOCS / "exports.md"

_TABLE = re.compile(r"(<!-- figures: ([\w ]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_LEAGUE_HEADING = "League columns"
_ARROWS = {"more": " ↑", "less": " ↓", None: ""}


def figures_page() -> str:
    """Return figures.md with each of its tables as the catalogue gives it."""
    page = FIGURES_PAGE.read_text("utf-8")
    named = {name for _, names, _ in _TABLE.findall(page) for name in names.split()}

    def table(found: re.Match[str]) -> str:
        start, names, end = found[1], found[2].split(), found[3]
        figures = [
            figure
            for name in names
            for figure in player_figures().values()
            if name == (figure.subject if figure.subject in named else "played_s")
        ]
        rows = "".join(map(_row, team_figures().values() if names == ["teams"] else figures))
        return f"{start}| Field | Label | Meaning | Over games |\n|---|---|---|---|\n{rows}{end}"

    return _TABLE.sub(table, page)


def _row(figure: Figure) -> str:
    adds_up = "highest" if figure.adds_up == "max" else figure.adds_up
    weight = "" if figure.weight in ("played_s", "duration_s") else f", by `{figure.weight}`"
    label = figure.heading + _ARROWS[figure.better]
    return f"| `{figure.key}` | {label} | {figure.meaning}. | {adds_up}{weight} |\n"


def exports_page() -> str:
    """Return exports.md, which ends with the columns of every table.

    The league's columns, which nearly every table has, are described once.
    """
    league = _column_rows(LEAGUE_PLACE)
    names = ", ".join(f"`{column.name}`" for column in LEAGUE_PLACE)
    sections = {_LEAGUE_HEADING: league} | {
        table: _column_rows(columns(table)).replace(
            league, f"| {names} | | [{_LEAGUE_HEADING}](#league-columns) |\n"
        )
        for table in TABLES
    }
    start = EXPORTS_PAGE.read_text("utf-8").partition(f"\n### {_LEAGUE_HEADING}\n")[0]
    return start + "".join(
        f"\n### {heading}\n\n| Column | Type | Meaning |\n|---|---|---|\n{rows}"
        for heading, rows in sections.items()
    )


def _column_rows(listed: Iterable[Column]) -> str:
    return "".join(f"| `{c.name}` | {c.kind} | {c.meaning} |\n" for c in listed)


if __name__ == "__main__":
    FIGURES_PAGE.write_text(figures_page(), "utf-8", newline="\n")
    EXPORTS_PAGE.write_text(exports_page(), "utf-8", newline="\n")
