"""What the pages and routes of studies take, and what the routes give."""
