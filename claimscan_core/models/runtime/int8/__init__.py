"""The CPU runtime: the encoder in int8 on ONNX Runtime, and the heads in NumPy. Only building it needs torch."""

import os

# ONNX Runtime reports to Microsoft from the moment that it is imported, unless this is set by then.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
