"""A league's rules applied to the stored games: series, standings and review."""
