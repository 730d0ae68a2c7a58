"""The ways of running a model, and the choice among them."""
