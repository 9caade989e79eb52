"""Reading the text in pictures and videos."""
