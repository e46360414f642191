"""The recipe for the downloads that need no Python."""
