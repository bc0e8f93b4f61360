"""One small module for each thing that the assistant can do. Every skill in here is found by itself."""
