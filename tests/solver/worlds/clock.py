import datetime as dt
import os
import random
import time
import uuid
from datetime import date, datetime, timedelta, timezone
from random import randint

LAUNCH = date(2031, 3, 9)


def shift():
    now = datetime.now()
    if now.weekday() == 6:
        return "sunday"
    if now.hour < 6 or now.minute == 45:
        return "odd"
    return "day"


def season():
    today = dt.date.today()
    if today.month == 2 and today.day == 14:
        return "valentine"
    if today.year > 2040:
        return "far"
    return "usual"


def is_launched():
    if date.today() >= LAUNCH:
        return True
    return False


def age(made: datetime):
    if not isinstance(made, datetime):
        return None
    if datetime.now() - made > timedelta(days=90):
        return "old"
    return "new"


def is_late():
    if datetime.now(timezone.utc) > datetime(2032, 1, 1, tzinfo=timezone.utc):
        return True
    return False


def has_expired(expiry: float):
    if time.time() > expiry:
        return True
    return False


def is_slow():
    started = time.monotonic()
    time.sleep(1000)
    if time.monotonic() - started > 2.5:
        return True
    return False


def lottery():
    if random.random() < 0.01:
        return "rare"
    first, second = randint(1, 6), randint(1, 6)
    if first == 6 and second != first:
        return "six"
    return "red" if random.choice(["black", "green", "red"]) == "red" else "other"


def is_sampled():
    return "yes" if uuid.uuid4().int % 10 == 3 else "no"


def is_due(stamp: str):
    return "yes" if datetime.fromisoformat(stamp) < datetime.now() else "no"


def is_stale(name: str):
    return "yes" if time.time() - os.path.getmtime(name) > 3600 else "no"


def is_past_2038():
    now = datetime.now(timezone.utc)
    return "yes" if now.timestamp() > 2**31 + len(type(now).__name__) * 86_400 else "no"
