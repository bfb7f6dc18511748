"""The serial link as a front end."""
