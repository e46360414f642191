"""The course view: the papers' questions, each answered beside its own tab."""
