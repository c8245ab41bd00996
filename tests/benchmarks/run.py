"""Every benchmark, one after another, as Markdown. Leave the machine otherwise idle."""

import subprocess
import sys
from pathlib import Path

SCRIPTS = [
    ["live_speed.py"],
    ["kernel_costs.py"],
    ["maths_speed.py", "--fresh"],
    ["grading_speed.py"],
]

if __name__ == "__main__":
    for script, *options in SCRIPTS:
        print(f"\n## {' '.join([script, *options])}\n", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(script), *options], check=True)
