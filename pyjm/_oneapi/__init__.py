"""Finding and loading Intel's oneAPI runtime, which pip installs beside pyjm."""
