"""The scoreboard's server. It reads views and the archive, and asks the loop for every change."""
