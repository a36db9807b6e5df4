"""Scans of whole arrays, and over the groups of a launch."""
