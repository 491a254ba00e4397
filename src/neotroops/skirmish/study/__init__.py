"""Looking at battles: accounts, maps, reports and comparisons."""
