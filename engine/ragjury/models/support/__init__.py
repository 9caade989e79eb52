"""The network of the default judge."""
