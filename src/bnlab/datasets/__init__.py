"""The course's data: an invented table of coffee beans, real digits, and the reader's own."""

from bnlab.datasets.built_in import coffee, mnist
from bnlab.datasets.dataset import Dataset
from bnlab.datasets.halving import halved
from bnlab.datasets.idx_folders import idx
from bnlab.datasets.table_files import read_table

__all__ = ["Dataset", "coffee", "halved", "idx", "mnist", "read_table"]
