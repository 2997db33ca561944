"""What the FILE argument of `backpost ratings` stands for."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from backpost.errors import BackpostError

if TYPE_CHECKING:
    from backpost.ratings import History
    from backpost.spelling import DateOrder


def load_history(file: Path | None, date_order: "DateOrder | None") -> "History":
    from backpost.ratings import read_history

    if file is None:
        raise click.UsageError("Give a FILE of series: CSV or JSON.")
    if file.is_dir():
        raise BackpostError(f"{file}: is a folder. Give a CSV or JSON file of series.")
    return read_history(file, date_order)
