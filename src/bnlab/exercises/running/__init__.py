"""Run an answer on the test inputs, and compare its numbers with the right ones."""
