"""Zips that take a season out of a library: the backup and its restoring, and a chain's bundle."""
