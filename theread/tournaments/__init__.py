"""Tournaments as events: what each cost and paid, the record over many, and where a hand stood in its own.

Others use `standing.standing`, which gives a hand's prizes, bounties and remaining field as far as they are known.
"""
