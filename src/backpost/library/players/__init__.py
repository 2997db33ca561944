"""Who is who, and each player's figures over many matches."""
