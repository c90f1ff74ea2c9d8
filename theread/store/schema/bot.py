"""What the bot would have done in the stored hands."""
