"""Quality control of a classified point cloud without a reference."""
