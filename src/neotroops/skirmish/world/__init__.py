"""The frozen values of a battle, their geometry, and scenario files."""
