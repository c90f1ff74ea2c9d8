"""The scratchpad holds the hand that the Read page edits, and stores nothing.

`editing` changes a draft step by step, `reads` gives its ranges and its equity, and `address` spells it for a link.
"""
