"""WSGI and ASGI middleware that records each request under a context."""

from branchseed.middleware.asgi import ASGIMiddleware
from branchseed.middleware.wsgi import WSGIMiddleware

__all__ = ["ASGIMiddleware", "WSGIMiddleware"]
