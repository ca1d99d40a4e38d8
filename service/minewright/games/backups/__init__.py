"""Backups. Whichever store it comes from, a backup is a SQLite file of games, and either store can take it in."""
