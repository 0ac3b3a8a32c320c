"""Plots of learning."""
