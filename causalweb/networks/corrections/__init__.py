"""What staff lay over a network: struck claims, hidden links and edges, and joined concepts."""
