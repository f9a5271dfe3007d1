"""The window of `gbakit play`. Only controls, sound, lettering, view and window use pygame."""
