"""Rules that split an English sentence into facts, over parts of speech.

They do not take single adjectives out of a noun phrase. Past events joined by "by" and an -ing verb become
separate claims, so nothing checks that one was the means to the other.
"""
