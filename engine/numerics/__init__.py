"""Maths that topics share."""
