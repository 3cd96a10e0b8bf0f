"""What was tried and how it went, what it cost, and what that says about the limits."""
