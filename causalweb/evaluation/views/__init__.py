"""The pages. They are for staff, since results lead to gold labels."""
