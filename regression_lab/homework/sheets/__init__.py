"""The course's six sheets. Each file has the same form as an instructor's private sheet."""
