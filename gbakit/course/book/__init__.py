"""`gbakit chapters`: the upkeep of the course's text."""
