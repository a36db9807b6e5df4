"""What the modules of the suite share: the sweep, kernel text, guarded memory and comparisons."""
