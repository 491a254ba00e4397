"""TOML and JSON, in and out, for any game's values."""
