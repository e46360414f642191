"""Seeded mutation of good input to each parser: python -m scripts.fuzz [CASES] [SEED] [PARSER...].

A parser may accept or raise InputError. Anything else is a fault, and so is passing a cap.
"""
