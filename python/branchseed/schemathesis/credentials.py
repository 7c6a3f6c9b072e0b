"""Tells a credential that a seed has solved for from one that the server never checked."""

from collections.abc import Callable, Mapping
from typing import Any

from schemathesis import Case, Response
from schemathesis.specs.openapi._auth_retry import get_security_parameters
from schemathesis.specs.openapi.checks import _enforces_auth

from branchseed.schemathesis.binding import CONTAINERS
from branchseed.schemathesis.sending import send_like
from branchseed.web import Parts

_Credentials = Mapping[tuple[str, str], str]  # By container and name.


def has_solved_credential(case: Case[Any], response: Response, seed: Parts) -> bool:
    """Whether the accepted request's credential is the seed's, and near misses of it are refused.

    A random one would not do for that: a bypass may lie behind a test of the prefix or the length.
    """
    credentials = _from_seed(case, seed)
    return bool(credentials) and all(
        _is_refused(case, response, credentials, spoil) for spoil in (_longer, _altered)
    )


def _from_seed(case: Case[Any], seed: Parts) -> _Credentials:
    credentials = {}
    for parameter in get_security_parameters(case.operation):
        part, name = parameter.location.value, parameter.name
        seeded = seed.get(part, {}).get(name.lower() if part == "header" else name)
        sent = getattr(case, CONTAINERS[part]).get(name)
        is_blank = str(sent).strip().lower() in ("", "bearer", "basic")
        if seeded is not None and str(seeded) == str(sent) and not is_blank:
            credentials[CONTAINERS[part], name] = str(sent)
    return credentials


def _longer(text: str) -> str:
    """Decoders of base64 ignore what follows the padding."""
    stem = text.rstrip("=")
    return stem + "0" + text[len(stem) :]


def _altered(text: str) -> str:
    """They also ignore some bits of the last character."""
    at = max(len(text.rstrip("=")) - 2, text.rfind(" ") + 1, 0)
    return text[:at] + ("1" if text[at : at + 1] == "0" else "0") + text[at + 1 :]


def _is_refused(
    case: Case[Any], accepted: Response, credentials: _Credentials, spoil: Callable[[str], str]
) -> bool:
    probe = case.derive()
    for (container, name), text in credentials.items():
        getattr(probe, container)[name] = spoil(text)
    answer = send_like(probe, case, accepted)
    return answer is not None and _enforces_auth(answer, accepted)
