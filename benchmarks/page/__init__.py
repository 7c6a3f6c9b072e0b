"""The tables and plots of docs/results.md, made from the CSV files."""
