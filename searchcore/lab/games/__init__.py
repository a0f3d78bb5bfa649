"""Playing games: a person against an engine, and one engine against another."""
