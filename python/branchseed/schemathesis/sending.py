"""Requests of the adapter's own, beside one that Schemathesis has sent."""

from typing import Any

from requests import RequestException
from schemathesis import Case, Response

_MADE_BY_TRANSPORT = ("content-length", "content-type", "cookie", "host", "transfer-encoding")


def send_like(own: Case[Any], sent: Case[Any], response: Response) -> Response | None:
    """To the same server, and with the headers that the user added. None if nothing answers."""
    added = {
        name: value
        for name, value in response.request.headers.items()
        if name not in own.headers and name.lower() not in _MADE_BY_TRANSPORT
    }
    network: dict[str, Any] = {"verify": response.verify} if sent.operation.app is None else {}
    try:
        return own.call(base_url=sent._base_url, headers=added, **network)
    except RequestException:
        return None
