"""Arrays of every origin, as views that a kernel can take."""
