"""Hypothesis, Atheris and CrossHair, on the functions that all of them can call."""
