"""The routes on the app's port, and the gate in front of them and of the pages."""
