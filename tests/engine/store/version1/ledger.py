"""The source of the version 1 store. An edited condition would lose its records."""

import os

SALT = os.environ.get("LEDGER_SALT", "")


def probe(value):
    return os.getpid() and value


def audit(entry, expected):
    if probe(entry) == probe(expected):
        return "same"
    return "different"


def redeem(code):
    if code == os.environ["LEDGER_CODE"]:
        return "paid"
    return "refused"


def sign(amount):
    if amount > 0:
        return "credit"
    return "debit"


def salted(text):
    return SALT.join(text)
