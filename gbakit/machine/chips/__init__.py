"""The bus and the chips on it, one a module."""
