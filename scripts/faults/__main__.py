"""Breaks what an installation depends on, and checks that no money is lost or moved twice. `make faults` runs it."""

import argparse
import sys

from scripts.cluster import cleaned_up
from scripts.faults import full_disk, outages

RUNS = {"outages": outages.run, "full-disk": full_disk.run}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", choices=RUNS)
only = parser.parse_args().only
held = []
for name in [only] if only else RUNS:
    print(f"== {name}", flush=True)
    with cleaned_up() as stack:
        held.append(RUNS[name](stack))
sys.exit(0 if all(held) else 1)
