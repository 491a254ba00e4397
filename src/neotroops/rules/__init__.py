"""The rules of Neo-Troops as pure functions, a topic a file. Each docstring gives the order in which dice are used."""
