"""From labelled tiles to samples to a model."""
