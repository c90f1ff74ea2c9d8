"""The solvers find equilibria by discounted counterfactual regret minimisation (CFR).

`postflop` solves for two players over a betting `tree`. Its boards are either all the `runouts` or, for speed, a few
`groups` of them with the hands in classes, and `passes` are its kernels. `preflop` solves for any number of players,
and values a flop by the share of its equity that a hand is expected to keep, from `realisation`. In a tournament both
take a `payoff` in prizes, which rests on `icm`.
"""
