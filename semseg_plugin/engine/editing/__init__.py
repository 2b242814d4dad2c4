"""The state of the point cloud editor: indexed points, the selection, the edit history, and their images."""
