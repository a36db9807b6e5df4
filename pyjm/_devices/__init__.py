"""Devices and their back ends, queues, memory and launches."""
