"""Print the tables of docs/performance.md: `make bench`, or `make bench SECTIONS=math`."""

import os
import sys

import numpy as np
import torch
from threadpoolctl import threadpool_info, threadpool_limits

from bench import (
    building,
    clinic,
    feedback,
    lessons,
    marking,
    norms,
    playground,
    sliders,
    waiting,
    website,
)

THREADS = min(2, os.cpu_count() or 1)
SECTIONS = {
    "math": norms.tables,
    "sliders": sliders.tables,
    "playground": playground.table,
    "feedback": feedback.table,
    "clinic": clinic.costs,
    "verdict_counts": clinic.verdicts,
    "website": website.table,
    "building": building.table,
    "marking": marking.table,
    "waiting": waiting.tables,
    "lessons": lessons.memory,
    "fashion": lessons.fashion,
}

if not set(sys.argv[1:]) <= set(SECTIONS):
    sys.exit(f"The sections are: {' '.join(SECTIONS)}")
torch.set_num_threads(THREADS)
kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
print(f"{os.cpu_count()} cores, {THREADS} threads, OpenBLAS kernel: {', '.join(kernels)}")
print(f"Python {sys.version.split()[0]}, NumPy {np.__version__}, PyTorch {torch.__version__}")
with threadpool_limits(THREADS):
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
