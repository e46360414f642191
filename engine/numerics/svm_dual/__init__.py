"""The soft-margin SVM's dual problem, and the methods that solve it. Start at `solver`."""
