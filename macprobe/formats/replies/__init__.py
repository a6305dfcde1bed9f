"""The parts of the one reader of replies, `records/answers.py`."""
