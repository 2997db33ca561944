"""Matches as tables with stable, typed columns. docs/exports.md describes `__all__`."""

from backpost.library.export.pieces import TABLES, columns
from backpost.library.export.run import ExportSummary, export_table, iter_rows, read_table
from backpost.tables.columns import Column, ExportError

__all__ = [
    "TABLES",
    "Column",
    "ExportError",
    "ExportSummary",
    "columns",
    "export_table",
    "iter_rows",
    "read_table",
]
