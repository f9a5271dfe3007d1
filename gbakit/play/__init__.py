"""`gbakit play`: a game, or a script being shown. Only `window/` needs a display."""
