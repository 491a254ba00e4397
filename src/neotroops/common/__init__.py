"""What every game needs alike: errors, names, checked frozen values."""
