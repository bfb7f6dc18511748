"""The device: joins readings to the rules and shows the result."""
