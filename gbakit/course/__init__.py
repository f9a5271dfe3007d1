"""The course: its chapters and exercises, the learner's workspace, and the upkeep of the text."""
