"""Season stats: every figure of the catalogue, added up over the games that a league counts."""
