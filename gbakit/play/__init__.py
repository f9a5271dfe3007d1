"""The window of `gbakit play`."""
