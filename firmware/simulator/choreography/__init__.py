"""Acts a game out on a table, shot by shot. Points are complex, in tile widths from its middle."""
