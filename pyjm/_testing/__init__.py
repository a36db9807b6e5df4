"""The parts of `pyjm.testing`. The plugin that runs cases is in conformance/plugin."""
