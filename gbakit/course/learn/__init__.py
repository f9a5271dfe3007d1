"""`gbakit learn`: a learner's workspace, and the tutor that checks the work in it."""
