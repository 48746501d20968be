"""The pages. All are for staff, since results lead to gold labels."""
