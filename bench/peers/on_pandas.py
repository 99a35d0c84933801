"""pandas, which only reads the table that the command also trains on."""

import pandas
from harness.work import Work

from .job import Job

VERSION = pandas.__version__


def prepare(work: Work) -> Job:
    return Job(lambda: pandas.read_csv(work.arguments[1]), lambda _: [])
