"""The frame worker: from a camera's frames to views of the table, off the loop's thread."""
