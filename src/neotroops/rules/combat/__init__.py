"""Tests, attacks, damage, explosions, fire and signatures."""
