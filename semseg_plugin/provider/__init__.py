"""The Processing provider: each declared tool as an algorithm, and its outputs as styled layers."""
