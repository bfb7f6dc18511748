"""The first stage: views and presses become one ordered list of facts.

A fact says what the table shows, such as that a tile has come or that the layout is broken up. What that
means for the game is left to the search. `facts` lists the kinds of fact, and `collector` gathers them.

To add a kind of evidence about a tile, add a field to `Clues` in `tracks`, and price it in `costs/plays.py`.
"""
