"""Columns to a Match. Only this package knows property names and actor ids."""
