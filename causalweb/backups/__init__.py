"""Backups: every table's rows in one file, with the migrations that give them their shape."""
