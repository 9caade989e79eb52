"""Judging claims against speech, writing and pictures, with any judge of text."""
