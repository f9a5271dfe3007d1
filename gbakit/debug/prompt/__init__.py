"""The prompt of `gbakit debug`: its commands, and what they say."""
