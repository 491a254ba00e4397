"""Running a battle, with orders from people or from tactics."""
