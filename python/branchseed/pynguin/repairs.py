"""Works around a fault in Pynguin 0.48's instrumentation, which seeds would otherwise run into.

It notes where a block's jump is, inserts a probe before each subscript in the block, and then puts
the jump's probe at the place that it noted. After `x = a[i]`, the probe of `if x:` thus lands amid
other instructions, where it reports the wrong value or corrupts the interpreter's stack.
"""

import functools
from collections.abc import Callable
from typing import Any

from pynguin.instrumentation.version import BranchCoverageInstrumentation

_VISITS = (
    "visit_bool_based_conditional_jump",
    "visit_none_based_conditional_jump",
    "visit_exception_based_conditional_jump",
)


@functools.cache
def repair_instrumentation() -> None:
    for name in _VISITS:
        if visit := getattr(BranchCoverageInstrumentation, name, None):
            setattr(BranchCoverageInstrumentation, name, _at_the_jump(visit))


def _at_the_jump(visit: Callable[..., None]) -> Callable[..., None]:
    def repaired(self: Any, info: Any, cfg: Any, code: int, node: Any, jump: Any, _: int) -> None:
        index = next(i for i, each in enumerate(node.basic_block) if each is jump)
        visit(self, info, cfg, code, node, jump, index)

    return repaired
