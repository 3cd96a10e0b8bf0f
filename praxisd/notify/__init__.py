"""Noticing what the owner should know, and getting it to their desktop and webhooks."""
