"""What a player's matches say about them: baselines for their figures, and what to work on."""
