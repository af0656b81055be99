"""Ways to prove a goal: by normal forms, by the reasons that a step gives, or by a checked guess."""
