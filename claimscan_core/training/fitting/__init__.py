"""The training loop, its losses, and the stages that use them."""
