"""Which item a judge gets next: `choice` decides, and `pool` keeps the places."""
