"""What a response offers to later requests."""

import json
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from schemathesis import Response

from branchseed.web import Parts

_LONGEST_BODY = 256 * 1024


def returned_by(response: Response) -> Parts:
    """Its JSON body, its cookies, the application's own headers, and the end of its Location."""
    headers = {name.lower(): values for name, values in response.headers.items() if values}
    cookies = [line.partition(";")[0].partition("=") for line in headers.get("set-cookie", ())]
    parts: Parts = {
        "cookie": {name.strip(): value for name, _, value in cookies},
        "header": {
            name: values[0]
            for name, values in headers.items()
            if name.startswith("x-") or name.endswith(("etag", "id", "token"))
        },
    }
    with suppress(KeyError, ValueError):
        path = urlsplit(headers["location"][0]).path
        parts["location"] = unquote(path.rstrip("/").rpartition("/")[2])
    if len(response.content) <= _LONGEST_BODY:
        with suppress(ValueError, RecursionError):
            parts["body"] = json.loads(response.content)
    return parts
