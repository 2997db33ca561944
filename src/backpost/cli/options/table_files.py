"""Where a command may write a table."""

from pathlib import Path

from backpost.errors import BackpostError

# A table under one of these names would not open, or would take the place of something precious.
_OTHER_FORMATS = (
    *(".replay", ".sig", ".chain", ".pem", ".pub", ".zip", ".sqlite", ".sqlite3", ".db", ".toml"),
    *(".xlsx", ".xls", ".ods", ".parquet", ".pdf", ".png", ".html", ".htm"),
)


def refuse_other_formats(output: Path | None, choices: str) -> None:
    if output and output.suffix.lower() in _OTHER_FORMATS and not output.is_dir():
        excel = " Excel opens .csv." * output.suffix.lower().startswith(".xls")
        raise BackpostError(
            f"{output}: cannot be written as {output.suffix}. Name {choices}.{excel}"
        )
