"""Ground filters, and the terrain model from which heights above ground are computed."""
