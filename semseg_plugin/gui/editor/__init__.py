"""The point cloud editor. The engine holds the points and draws them; this side shows its images."""
