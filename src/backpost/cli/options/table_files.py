"""Options and checks for the commands that read or write a table."""

from pathlib import Path

import click

from backpost.errors import BackpostError

# A table under one of these names would not open, or would take the place of something precious.
_OTHER_FORMATS = (
    *(".replay", ".sig", ".chain", ".pem", ".pub", ".zip", ".sqlite", ".sqlite3", ".db", ".toml"),
    *(".xlsx", ".xls", ".ods", ".parquet", ".pdf", ".png", ".html", ".htm"),
)

encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    help="A CSV file's encoding, such as cp1251.  [default: UTF-8, UTF-16, UTF-32 or cp1252]",
)


def refuse_other_formats(output: Path | None, choices: str) -> None:
    if output and output.suffix.lower() in _OTHER_FORMATS and not output.is_dir():
        excel = " Excel opens .csv." if output.suffix.lower().startswith(".xls") else ""
        raise BackpostError(
            f"{output}: cannot be written as {output.suffix}. Name {choices}.{excel}"
        )
