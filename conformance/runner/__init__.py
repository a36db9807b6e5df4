"""What `pyjm conform` adds to pytest: workers that may crash or hang, shards and the journal."""
