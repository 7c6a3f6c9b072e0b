"""`branchseed explore`: a small search-based generator of pytest files.

sandbox/ runs the code under test in a child process, search/ decides what to run, and writer/ turns
the best test cases into a file. session.py joins them, and cli.py is the command.
"""
