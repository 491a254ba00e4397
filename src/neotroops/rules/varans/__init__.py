"""Building, healing, repairing and re-equipping varans."""
