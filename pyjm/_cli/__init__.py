"""The pyjm command: one module for each of its subcommands."""
