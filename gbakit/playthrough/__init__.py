"""Playthroughs: the .play language, and the one runner behind the command, pytest and grading."""
