"""Turns speech into text: Silero finds where someone speaks, and Whisper writes down what is said."""
