"""What an admin should look at, and the ways to settle it that are not rulings."""
