"""What every command that writes shares: telling our files from the user's, locks, and surviving a stop."""
