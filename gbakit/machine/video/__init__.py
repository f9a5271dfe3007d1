"""The renderer: draw.py is its entry.

Each layer of a line becomes a row of palette indices, eight at a time where that is possible.
The rows are painted over each other from back to front, and only the two uppermost pixels of
each column are ever turned into colours. Loops over a row have a fixed length and no branches,
so that they are vectorised.
"""
