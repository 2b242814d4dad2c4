"""Errors, messages, progress, class schemes and model cards. Standard library only: both processes import it."""
