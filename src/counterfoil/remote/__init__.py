"""Calls that leave this process, with their time-outs."""
