"""What is known at one place in a claim, and which signs follow from it."""
