"""Lectures: the slide, presenting it with a clicker, and editing the scenes."""
