"""The HTML with which a result shows itself in a notebook. Every text in it is escaped."""

from collections.abc import Iterable, Sequence
from html import escape

from backpost.text import storable

Cell = str | int | float | None


def html_view(title: str, *parts: str) -> str:
    """Return a titled view of parts that `html_note` and `html_table` made."""
    # These classes stop Jupyter from reading the text between two dollar signs as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><strong>{_text(title)}</strong></p>{''.join(parts)}</div>"
    )


def html_note(text: str) -> str:
    """Return a paragraph."""
    return f"<p>{_text(text)}</p>"


def html_table(headings: Sequence[str], rows: Iterable[Sequence[Cell]], digits: int = 2) -> str:
    """Return a table without the columns that no row knows, or nothing if it has no rows."""
    shown = [
        (heading, cells)
        for heading, *cells in zip(headings, *rows, strict=True)
        if any(cell is not None for cell in cells)
    ]
    if not shown:
        return ""
    columns = []
    for heading, cells in shown:
        side = "left" if any(isinstance(cell, str) for cell in cells) else "right"
        style = f'style="text-align: {side}"'
        columns.append(
            [f"<th {style}>{_text(heading)}</th>"]
            + [f"<td {style}>{_cell(cell, digits)}</td>" for cell in cells]
        )
    head, *body = (f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
    return f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"


def _cell(value: Cell, digits: int) -> str:
    if value is None:
        return "\N{EN DASH}"
    return f"{value:z.{digits}f}" if isinstance(value, float) else _text(str(value))


def _text(text: str) -> str:
    """Escape text, and isolate it so that a name written right to left cannot turn the rest."""
    return f"<bdi>{escape(storable(text))}</bdi>"
