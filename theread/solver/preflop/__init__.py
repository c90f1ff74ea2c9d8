"""The solver before the flop, for two to ten players, over the 169 classes of hand.

`solving` solves one decision, over a `tree` of few sizes and few callers, with the kernels in `passes`. A flop is
valued by `realisation`. `baseline` follows a real hand from one such solve to the next, and keeps the common ones.
With prizes, `ends` says what each end pays. `push_fold` solves a whole table that may only fold or go all in.
"""
