"""Fuzzing of everything that reads a file. See docs/fuzzing.md."""
