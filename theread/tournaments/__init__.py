"""Tournaments as events: what each cost and paid, the record over many, and where a hand stood in its own.

`stored` finds them, each a `tournament.Tournament` merged from its sources. `record` adds them up, `course` follows one
hand by hand, and `entering` takes what the user knows. The grader uses `standing.standing`.
"""
