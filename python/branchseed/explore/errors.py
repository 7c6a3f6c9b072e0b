"""Failures that the user can do something about."""


class ExploreError(Exception):
    """Its message is one sentence. A mistake in the call itself is a UsageError."""
