"""The bot in heads-up Short Deck PLO5, where there is no range model and no solver. It learns in a compiled arena."""
