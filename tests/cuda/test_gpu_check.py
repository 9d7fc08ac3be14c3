"""Rehearse gpu-check on the double: test_gpu_check.py BUILD_FOLDER sound | spoilt."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

build, kind = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "report.json"
    command = [Path(__file__).with_name("gpu-check"), "--rehearse", "--report", path]
    env = {**os.environ, "DOUBLE_COMPILES": "1"}
    if kind == "spoilt":
        env["DOUBLE_SPOILS"] = "1"
    status = subprocess.run([*command, build], env=env, check=False).returncode
    steps = json.loads(path.read_text(encoding="utf-8"))["steps"]

passed = [step["title"] for step in steps if step["outcome"] == "passed"]
if kind == "spoilt":
    assert status == 1 and not passed, passed
else:
    assert status == 0 and len(passed) >= len(steps) - 1, passed
    sweep = next(step for step in steps if step["title"].startswith("Sweep"))
    for timing in sweep["timings"]:
        assert timing["device_events_per_second"] > 0 < timing["host_events_per_second"]
        assert timing["block_scheme_cycles"] > 0 < timing["thread_scheme_cycles"]
