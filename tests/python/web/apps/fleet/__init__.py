"""FastAPI in another style: a factory, settings, defaults as markers, and a real database."""
