"""Trains the shipped networks on renders alone. Needs the `train` extra; nothing else imports it."""
