"""A league's rules applied to the stored games: its setup, rulings, series and standings."""
