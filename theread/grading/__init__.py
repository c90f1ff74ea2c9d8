"""Grading says what each action was worth, against proper play and against these opponents, and so what was a mistake.

A `situation` is what the actor knew, and `values` is the one way in. It gives the `options` of a decision from the
`preflop` solver, the `heads_up` solver or, `multiway`, from `playouts`. `opponents` says how far they are held to their
learned play, and `rake` what the stake takes. `grades` and `answers` store the result for real hands and for Train,
`samples` lists them, and `files` and `review` grade on the spot. An `aim` names a kind of spot, and `words` explains.
In a tournament, `prizes` says what is played for.
"""
