"""One `BlockProcessor` for each tool, which connects an algorithm to the pipeline."""
