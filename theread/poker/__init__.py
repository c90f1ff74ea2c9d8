"""Cards, games, the hand record, betting and pots. Standard library only."""
