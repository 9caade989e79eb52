"""Finds the tables, records and code in a text, and says what each cell or field states.

Limits: in a table of words alone, the first row is taken for the headers. A row with a name and no values
is taken for a section, which lasts until the next one or its total. Lists are not matched by position, as
in `{"columns": [...], "data": [[...]]}`.
"""
