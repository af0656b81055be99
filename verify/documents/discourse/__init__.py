"""What a page says: its steps, how each is meant, and the facts that are in force at each."""
