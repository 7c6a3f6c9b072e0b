"""Sixty short algorithms for seed_quality.py, on which the search was not tuned.

About half have no annotations, on purpose. None raises, so a call that ends well returns.
"""
