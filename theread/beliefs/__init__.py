"""A transformer trained on hand histories, and the probes of what it believes."""
