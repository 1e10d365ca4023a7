"""Models: one language of sets and relations, a parser for each notation, and the catalogue."""
