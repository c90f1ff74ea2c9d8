"""The four-layer bot."""
