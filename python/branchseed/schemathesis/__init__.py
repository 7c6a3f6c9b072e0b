"""Per-branch seeds for Schemathesis, through its hooks. See docs/schemathesis.md."""

from branchseed._optional import require

require("schemathesis", at_least="4.32", below="5")

from branchseed.schemathesis.seeding import Seeding, install  # noqa: E402

__all__ = ["Seeding", "install"]
