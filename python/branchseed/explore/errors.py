"""Failures that the user can do something about."""


class ExploreError(Exception):
    """Its message is one sentence. The command exits with `status`."""

    status = 1


class WrongCallError(ExploreError):
    status = 2
