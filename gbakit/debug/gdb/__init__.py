"""A server for gdb's remote protocol."""
