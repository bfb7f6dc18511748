"""Draws tables with their ground truth, for training, tests and the demo."""
