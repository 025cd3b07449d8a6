"""Sentences to triples and events."""
