"""Adding answers to a project without losing or mixing what it holds."""
