"""Finding texts that say the same, and telling lookalikes apart."""
