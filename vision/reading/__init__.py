"""From one picture to its tiles."""
