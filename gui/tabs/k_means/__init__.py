"""The tab for k-means clustering."""
