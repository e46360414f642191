"""The hard margin through the origin, and the methods that find it. Start at `solver`."""
