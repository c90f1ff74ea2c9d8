"""Hand evaluation, range notation, and exact and sampled equity."""
