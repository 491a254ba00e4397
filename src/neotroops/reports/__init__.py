"""Values as text: character sheets and balance tables."""
