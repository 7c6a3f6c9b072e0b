import os
import sys

from worlds import config
from worlds.config import RETRIES

VERBOSE = False
PROXY = os.getenv("DEPOT_PROXY")
_greeted = False


def route(size: int):
    if VERBOSE and size > 10:
        return "told"
    if config.MODE == "safe":
        return "safe"
    if PROXY:
        return "proxied"
    return "direct"


def gives_up(attempts: int):
    if attempts > RETRIES:
        return True
    return False


def greeting():
    global _greeted
    if _greeted:
        return "again"
    _greeted = True
    return "hello"


def separator():
    return ";" if sys.platform == "win32" else ":"
