"""Multiple-choice questions: reading a model's choice, running it with and without retrieval, and scoring.

`scoring` and what it imports use the standard library alone. NumPy and the table readers take longer to
import than a whole benchmark takes to score.
"""
