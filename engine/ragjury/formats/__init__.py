"""Readers. They check everything at the file boundary, and raise `InputError` for the first fault.

Nothing is imported here, so that a quick command pays only for the readers that it uses.
"""
