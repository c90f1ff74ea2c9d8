"""The event log and the tables that are derived from it."""
