from .limits import *  # noqa: F403
from .limits import CEILING as TOP

__all__ = ["BANNER", "TOP"]  # noqa: F405
