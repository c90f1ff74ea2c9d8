"""The value of actions, training spots, and the leak regression."""
