"""Multiple-choice questions, and a model's replies to them.

MIRAGE's own files are read without importing the table reader, which would slow `ragjury qa score`.
"""
