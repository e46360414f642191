"""Seeded random use of the real window: python -m scripts.monkey [ACTIONS] [SEED]."""
