"""The child process that imports and runs the code under test. host.py is its handle."""
