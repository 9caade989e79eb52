"""Rows from any container: CSV, JSON, Excel, Parquet or a DataFrame."""
