"""Any number of classes and of features, each feature with any number of values."""
