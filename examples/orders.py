"""The code for which demo.py asks for seeds."""

import hashlib

WAREHOUSES = {"AMS": 3, "LIS": 5, "OSL": 8}
STAFF_CODE = hashlib.sha256(b"orders").hexdigest()[:10]


def shipping(order: str) -> str:
    """An order reads WAREHOUSE/WEIGHT/SERVICE."""
    fields = order.strip().split("/")
    if len(fields) != 3 or fields[0].upper() not in WAREHOUSES:
        return "malformed"
    if int(fields[1]) > 30_000 and fields[2].startswith("air-"):
        return "air freight"
    return "parcel"


def discount(coupon: str) -> str:
    kind, _, code = coupon.partition(":")
    if kind == "staff" and code == STAFF_CODE:
        return "staff price"
    return "full price"
