"""The groups of stacks by depth that players are shown. A stack on an edge is in the shallower group."""

DEPTH_EDGES = (12, 25, 45, 80, 150)  # big blinds
DEPTHS = ("0-12", "12-25", "25-45", "45-80", "80-150", "150+")
