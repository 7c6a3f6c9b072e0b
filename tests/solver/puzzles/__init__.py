"""Functions that return "found" when the goal on a marked line is taken. See test_puzzles.py."""
