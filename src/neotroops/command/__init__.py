"""The parts of the command line; `neotroops.__main__` runs it."""
