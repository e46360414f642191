"""Point sets, corpora, generators and file readers."""
