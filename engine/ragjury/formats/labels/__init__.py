"""Files of people's labels."""
