"""Rocket League replays into answers."""
