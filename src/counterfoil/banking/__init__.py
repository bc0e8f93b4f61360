"""The core banking protocol, the built-in ledger and the sums done on their records."""
