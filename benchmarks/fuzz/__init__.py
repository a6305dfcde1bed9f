"""Feed mutated copies of the project's own examples to the readers that macprobe has of its own.

A fault is anything but a result or a MacprobeError, or an input that takes far longer than its size warrants.
Input N of a seed is always the same, so `--only READER --first N --inputs 1` repeats a fault with its traceback.
"""
