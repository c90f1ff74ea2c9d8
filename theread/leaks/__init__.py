"""Leaks finds the mistakes that a player makes again and again, in their real hands or their Train answers.

Other packages start from `report`, which describes a sample of graded decisions. `habits` ranks what recurs by its
cost, and `periods` follows it over time. `mistakes` lists single decisions, and `preflop` sets starting hands beside
the baseline's. `regression` fits what the decisions follow, and `finding` tests its gaps from the baseline. `words` and
`habit_words` hold the shared wording.
"""
