"""Simulated hands for the demo."""
