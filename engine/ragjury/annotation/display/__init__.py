"""Answers and sources in the shapes that the labelling widget draws."""
