"""Deep networks in plain torch: the common interface, the architectures, and inference."""
