"""Runs inside a project's own pytest, so it needs nothing but pytest and coverage.py."""
