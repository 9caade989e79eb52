"""Whether a text bears on a query, and whether it answers it."""
