"""Files of answers, in ragjury's layout and in other tools'."""
