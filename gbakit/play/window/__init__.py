"""The window of `gbakit play`: its picture, panel, sound, keyboard and gamepads."""
