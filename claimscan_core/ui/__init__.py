"""The span editor and the widgets that pages share."""
