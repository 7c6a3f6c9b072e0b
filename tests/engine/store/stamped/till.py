"""The source of the stamped store. An edit to its code would make the records stale."""

from rates import FREE


class Till:
    def __init__(self):
        self.paid = 0

    def charge(self, prices):
        for price in prices:
            self.paid += price
        return self.paid


def total(prices):
    try:
        due = Till().charge(prices)
    except TypeError:
        return None
    if due >= FREE:
        return due
    return due + 5
