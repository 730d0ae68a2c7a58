"""The network, its bundles and its runtime. Takes text that is already cut into words."""
