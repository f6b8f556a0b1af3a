"""Sentences, tokens and terms, computed for a batch of articles at once."""
