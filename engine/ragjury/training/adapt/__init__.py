"""Adapting the judge in use to the project's human labels."""
