"""Per-branch seeds for Schemathesis, through its hooks. See docs/schemathesis.md."""

from branchseed._optional import require

require("schemathesis", at_least="4.32.5", below="4.33", python=(3, 11))

from branchseed.schemathesis.seeding import Seeding, install  # noqa: E402

__all__ = ["Seeding", "install"]
