"""What each moment was worth: threat, expected goals and win probability. See docs/value.md."""
