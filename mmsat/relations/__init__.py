"""A model's relations on a trace: as graphs of linear size, or as bit matrices."""
