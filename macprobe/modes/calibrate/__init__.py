"""Testing the seats on small pieces of work whose flaw is known."""
