"""The library's SQLite file, and the replays that are kept beside it."""
