"""Multiple-choice questions: reading a model's choice, running it with and without retrieval, and scoring.

`score_files` and what it imports use the standard library alone. NumPy takes longer to import than a whole
benchmark takes to score.
"""
