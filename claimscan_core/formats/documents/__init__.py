"""Speech and print. A document becomes a post for each paragraph or turn. Nothing is fetched from the network."""
