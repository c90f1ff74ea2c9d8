"""The audit: how well ranges fitted on earlier hands foretold the cards of later ones."""
