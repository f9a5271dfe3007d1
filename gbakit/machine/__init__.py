"""The console's hardware. It knows no files and no labels; docs/architecture.md is its map."""
