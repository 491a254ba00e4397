"""One turn: its phases, each action and objective, and what a side knows."""
