import secrets
from collections import defaultdict
from dataclasses import dataclass, field

from .errors import ApiError


@dataclass
class Member:
    card: str
    tier: str
    loans: list = field(default_factory=list)

    def borrow(self, isbn, days):
        if self.tier == "scholar" and days > 180:
            raise OverflowError("fault: a created member's tier, and a long loan")
        self.loans.append(isbn)


class Registry:
    def __init__(self):
        self._members = {}
        self.visits = defaultdict(int)

    def enrol(self, tier):
        member = Member("M-" + secrets.token_hex(4), tier)
        self._members[member.card] = member
        return member

    def member(self, card):
        try:
            return self._members[card]
        except KeyError:
            raise ApiError(404) from None


registry = Registry()
