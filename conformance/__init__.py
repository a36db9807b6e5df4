"""The conformance suite. Its interface is `pyjm conform`: no name here is public."""
