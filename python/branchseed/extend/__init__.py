"""`branchseed extend`: tests for the branches that a project's own suite misses.

It has no Python interface; docs/extend.md describes the command.
"""
