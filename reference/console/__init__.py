"""What both commands share: flags, the terminal, saved files, exit statuses and the loading of users' code."""
