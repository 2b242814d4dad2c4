"""The covariance-feature random forest."""
