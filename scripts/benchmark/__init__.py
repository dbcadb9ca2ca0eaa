"""Measures the speed of the built program."""
