"""The tab for linear regression."""
