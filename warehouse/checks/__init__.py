"""The invariants of the warehouse and its calibration targets, one file for each subject."""
