"""What pages show: a match, a player, their charts and the static site."""
