"""What each stored decision was worth, worked out on request."""
