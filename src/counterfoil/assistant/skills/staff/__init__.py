"""The staff's skills. Nearly all are made from a tool's schema, by the same path as a bank's own tools."""
