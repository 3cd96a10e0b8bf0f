"""Markdown documents as entries, and what happens to those entries over time."""
