"""Queries that return DataFrames: all that the command line and the dashboard may read."""
