"""A project's votes, from people, judges, files and the Ask page."""
