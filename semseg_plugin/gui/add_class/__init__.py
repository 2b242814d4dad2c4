"""The Add class page of the panel."""
