"""The learned range model: its inputs, its network, and how it is trained and adapted."""
