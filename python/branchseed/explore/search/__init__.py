"""Decides which test case to run next. It never imports the code under test."""
