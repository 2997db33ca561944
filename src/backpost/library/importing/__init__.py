"""Bringing replays into a library, and choosing which copy of a match counts."""
