"""From people's labels to corrected scores, and to how far a judge can be trusted."""
