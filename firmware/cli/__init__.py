"""The `dominoscope` command line."""
