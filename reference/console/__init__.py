"""What both commands share: flags, the terminal, saved files, exit statuses and loading a user's code."""
