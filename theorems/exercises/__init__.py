"""Exercises: the sheets that a student edits, and the markers that an emptied check cannot satisfy."""
