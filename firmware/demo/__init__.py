"""The demo: a rendered film in front of the device, and a stand-in at its table."""
