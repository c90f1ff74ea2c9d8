"""Seeded games between players of known styles."""
