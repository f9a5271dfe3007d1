"""Defaults that a function and its command share. A command's help must not load the function."""

EXPLORE_SECONDS = 60
REPAIR_FRAMES = 4_000_000  # for each broken route
MUTATE_SAMPLE = 400
