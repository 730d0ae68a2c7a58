"""Containers and tables: archives, delimited text, JSON, workbooks and their columns."""
