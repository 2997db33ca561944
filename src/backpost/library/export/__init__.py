"""Matches as tables with stable, typed columns. docs/exports.md describes `__all__`."""

from backpost.library.export.formats import ExportError
from backpost.library.export.run import ExportSummary, export_table, iter_rows, read_table
from backpost.library.export.tables import TABLES, columns

__all__ = [
    "TABLES",
    "ExportError",
    "ExportSummary",
    "columns",
    "export_table",
    "iter_rows",
    "read_table",
]
