from typing import Annotated

from fastapi import Cookie, Depends, Header, HTTPException, status

ROLES = {"t-nurse": "nurse", "t-doctor": "doctor"}


async def role_of(token: Annotated[str, Header(alias="X-Token")]):
    if token not in ROLES:
        raise HTTPException(status.HTTP_401_UNAUTHORIZED)
    return ROLES[token]


def ward_of(ward: Annotated[int, Cookie()] = 1):
    yield ward


class Paging:
    def __init__(self, page: int = 1, size: int = 20):
        self.offset = (page - 1) * size


Role = Annotated[str, Depends(role_of)]
