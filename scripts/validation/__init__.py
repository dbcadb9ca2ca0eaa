"""Holds beadsynth against theory and writes the result as a page. Run it with scripts/validate."""
