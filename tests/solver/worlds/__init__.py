"""Code that reads from outside. Every outcome of every branch here must get a checked seed."""
