"""Reading an answer, judging it, tracing it to a slip, and setting practice problems."""
