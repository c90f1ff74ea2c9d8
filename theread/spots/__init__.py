"""How a pool, a type of player or one player plays any situation.

`situations` says what can be asked, and `who` of whom. `counts` answers from every hand, beside the `baseline`, and
`holdings` from a sample. The `scan` finds where they stray most, `advice` words it, and `saved` keeps spots by name.
"""
