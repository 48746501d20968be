"""Staff users, with their passwords, sign-in links and API tokens."""
