"""The battles between a project's answers, the votes on them, and the sessions in which people vote."""
