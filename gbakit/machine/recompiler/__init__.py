"""Compiles a ROM's hottest segments for the host with LLVM. See docs/architecture.md."""
