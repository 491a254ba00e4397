"""The checks that say how far the win rates of shipped tactics can be trusted."""
