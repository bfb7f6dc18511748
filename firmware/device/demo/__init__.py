"""The demo: a film in front of the device, and somebody to press its buttons."""
