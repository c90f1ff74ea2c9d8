"""Train sets the player decisions to make, and grades the answers.

`dealing` deals spots of a wanted kind against one of the `opponents`, and `short_stacks` those of a tournament. Other
packages start from `questions`, which picks the next spot and takes its answer, from `words`, and from `progress`,
which keeps the score. `make_answers` writes the demo's simulated answers.
"""
