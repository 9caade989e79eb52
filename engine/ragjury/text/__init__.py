"""Reading text: its language, sentences, words, tables and records."""
