"""Files that the browser has sent."""
