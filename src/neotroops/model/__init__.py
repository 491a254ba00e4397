"""The frozen values of Neo-Troops."""
