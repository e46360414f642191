"""What every topic is built from: settings, results, exercises, and the shape of a topic."""
