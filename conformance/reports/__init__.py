"""What a run found, and the files that say so. Nothing here needs a device."""
