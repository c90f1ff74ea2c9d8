"""The groups of stacks by depth, and of tables by size, that players are shown. An edge is in the lower group."""

DEPTH_EDGES = (12, 25, 45, 80, 150)  # big blinds
DEPTHS = ("0-12", "12-25", "25-45", "45-80", "80-150", "150+")
TABLE_EDGES = (2, 4, 6)  # players dealt in
TABLES = ("2", "3-4", "5-6", "7+")
