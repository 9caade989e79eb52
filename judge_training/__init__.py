"""Rebuilds the default judge's adapters. It is not installed with ragjury."""
