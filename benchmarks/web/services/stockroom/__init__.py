"""A warehouse, in Django with REST framework."""
