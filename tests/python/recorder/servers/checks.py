"""What both applications do."""

import os
import threading

CODE = os.environ["CONFIRMATION"]
MEETING = threading.Barrier(4, timeout=60)


def confirm(given):
    if given == CODE:
        return "confirmed"
    return "refused"


def search(query):
    if query.startswith("tag:"):
        return "tagged"
    return "plain"
