"""Starts and watches a Redis and applications. The Python package's own tests use it too."""
