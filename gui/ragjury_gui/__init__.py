"""The web interface. `app.main` starts it; docs/start.md is its manual."""
