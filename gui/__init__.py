"""The window: it draws what the engine computes, and does no maths."""
