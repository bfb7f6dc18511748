"""Games that are dealt and played by the computer, for the demo and for tests."""
