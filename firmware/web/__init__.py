"""The HTTP server, which reads views and never touches the game."""
