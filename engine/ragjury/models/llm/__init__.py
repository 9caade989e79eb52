"""The one client for chat models, local or behind an endpoint."""
