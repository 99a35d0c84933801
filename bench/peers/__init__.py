"""The workers that are written in Python: one module for each library."""
