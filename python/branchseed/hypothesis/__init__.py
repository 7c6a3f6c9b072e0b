"""Hypothesis strategies for a function's arguments, with seeds aimed at its branches."""

from branchseed._optional import require

require("hypothesis", at_least="6.140", below="7")

from branchseed.hypothesis.domains import widen  # noqa: E402
from branchseed.hypothesis.seeds import UnseededWarning  # noqa: E402
from branchseed.hypothesis.strategy import arguments, given_arguments  # noqa: E402
from branchseed.hypothesis.subject import Arguments  # noqa: E402

__all__ = ["Arguments", "UnseededWarning", "arguments", "given_arguments", "widen"]
