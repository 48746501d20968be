"""The routes: `studies` for staff, and `judging` for judges."""
