"""Money, time, ids, errors and settings: what every room shares."""
