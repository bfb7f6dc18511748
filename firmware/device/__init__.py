"""The table device: one thread owns the game, and every input is a message to it."""
