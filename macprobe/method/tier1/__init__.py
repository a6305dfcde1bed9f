"""The blind round: who sits, what they are asked, and how their packets are filed."""
