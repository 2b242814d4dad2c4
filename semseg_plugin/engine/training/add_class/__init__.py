"""Adding one class to a network from a few marked examples."""
