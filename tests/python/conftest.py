import os
import subprocess

import numpy as np
import pytest


def pytest_sessionstart(session):
    """Tells a backend without a device, which is a skip, from a broken one."""
    probe = os.environ.get("PROBE_BACKEND")
    if probe:
        found = subprocess.run([probe, os.environ["C_ACC_BACKEND"]], capture_output=True, text=True)
        if found.returncode:
            pytest.exit(found.stdout + found.stderr, found.returncode)


@pytest.fixture
def random():
    return np.random.default_rng(7)
