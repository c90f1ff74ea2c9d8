"""What a player may hold, given their actions."""
