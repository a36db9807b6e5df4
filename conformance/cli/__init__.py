"""The commands `pyjm conform`, `pyjm compare` and `pyjm merge`."""
