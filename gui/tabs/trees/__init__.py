"""The tab on decision trees."""
