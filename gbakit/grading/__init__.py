"""Playing the same scripts on many people's programs, and reporting how each did."""
