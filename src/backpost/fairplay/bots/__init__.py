"""Whether a player's inputs look like a bot's."""
