"""FastAPI in many of its forms, with no state. Every goal can be taken."""
