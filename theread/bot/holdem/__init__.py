"""The bot in no-limit hold'em, on the learned ranges, the preflop baseline and the solver.

It plays as a strong player does until it knows its opponents' `habits`, and then for what it expects to win from them.
"""
