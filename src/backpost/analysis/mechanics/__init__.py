"""Mechanics: a module for each, which `detect.py` runs. docs/mechanics.md gives the evidence."""
