"""The kinds of live system, and how each is asked one question."""
