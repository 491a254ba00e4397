"""Sampled odds, on any executor."""
