"""Builds a Match from decoded columns. Only this package knows property names and actor ids."""
