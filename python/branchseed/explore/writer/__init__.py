"""Turns the archive of a search into a small pytest file that passes."""
