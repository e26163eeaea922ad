#!/usr/bin/env python3
"""Stands in for c_acc trial, with speeds and faults that a test can foresee.

The heuristic has 8 warps and no gather; more warps up to 16, and gather=1, are faster. FAULT says
what befalls the plans with 20 warps. Each timing is appended to the file "timed". The other
commands need no device, and go to the real program.
"""

import os
import random
import signal
import sys
import time

HEURISTIC = (
    "direct tile=mma rows=2 columns=2 depth=4 warps=8 batch=1 gather=0 overlap=1 "
    "groups=1 share=1024"
)
FAULT = os.environ.get("FAULT", "")
DEVICE = os.environ.get("C_ACC_DEVICE") or "0"


def option(name):
    return next(word for word in sys.argv if word.startswith(f"--{name}=")).split("=")[1]


def answer(shape, plan, seen):
    settings = dict(word.split("=") for word in plan.split()[1:])
    rate = 100 * {"12": 1.1, "16": 1.2}.get(settings.get("warps"), 1)
    rate *= 1.1 if settings.get("gather") == "1" else 1
    if FAULT == "noise":  # the first timing of a plan flatters it
        rate = 100 * (random.uniform(0.999, 1.001) if plan in seen or plan == HEURISTIC else 1.3)
    if plan.startswith("staged"):
        return "refused\tit does not fit"
    if settings.get("warps") == "20":
        if FAULT == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if FAULT == "hang":
            time.sleep(1000)
        if FAULT == "wrong":
            return "wrong\tits result is wrong"
    if FAULT == "interrupt" and shape == "9x9x9" and len(seen) > 4:
        os.kill(os.getppid(), signal.SIGINT)
        time.sleep(1000)
    seen.add(plan)
    with open("timed", "a") as log:
        print(DEVICE, shape, plan, file=log)
    if FAULT == "lopsided" and plan != HEURISTIC:  # 8% faster on the whole
        return f"ok\t{plan}\t90\t130"
    return f"ok\t{plan}\t{rate}\t{rate}"


def main():
    if sys.argv[1] != "trial":
        os.execv(os.environ["BUILD_DIR"] + "/bin/c_acc", sys.argv)
    shapes = option("shapes").split(",")
    seen = {shape: set() for shape in shapes}
    print("ready\tcuda\tsm_90\tfake\tgpu\t2", flush=True)
    batch = []
    for line in sys.stdin:
        if line.strip():
            batch.append(line.rstrip("\n").split("\t"))
            continue
        if FAULT == "compiler" and any("warps=20" in plan.split() for _, plan in batch):
            sys.exit("the compiler gave up")
        for workload, plan in batch:
            shape = shapes[int(workload) % len(shapes)]
            print(answer(shape, plan if "=" in plan else HEURISTIC, seen[shape]), flush=True)
        batch = []


main()
