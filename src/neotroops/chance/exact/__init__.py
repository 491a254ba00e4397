"""Exact odds: the solver, and what it rests on."""
