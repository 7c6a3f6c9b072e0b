"""Mutants, and which tests kill them."""
