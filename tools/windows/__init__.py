"""Trying backpost on Windows, and building its zipped download. docs/windows.md explains both."""
