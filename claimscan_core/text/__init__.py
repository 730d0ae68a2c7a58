"""Posts, spans, words and sentences. Offsets are code points, the end exclusive."""
