"""The course's chapters and exercises. `learn/` serves its learners, and `book/` its authors."""
