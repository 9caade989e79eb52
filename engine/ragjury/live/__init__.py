"""Asks live systems: a list of questions for a run, or one question for two systems side by side."""
