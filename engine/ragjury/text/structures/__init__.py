"""Finds the tables, records and code in a text, and says what each cell or field states."""
