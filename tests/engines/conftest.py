import os
import sys

import dask.dataframe as dd
import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster


@pytest.fixture(scope="package")
def cluster():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as local, Client(local) as client:
        yield client


@pytest.fixture(scope="package")
def spark():
    from pyspark.sql import SparkSession

    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {"spark.ui.enabled": "false", "spark.sql.shuffle.partitions": "2"}
    with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
        yield session


DASK = pytest.param("dask", marks=pytest.mark.long)
SPARK = pytest.param("spark", marks=pytest.mark.spark)


@pytest.fixture(params=["duckdb", "polars", DASK, SPARK])
def lazy(request, tmp_path_factory):
    """Return a function that puts columns on the engine, through a Parquet file."""

    def make(cells, parts=2):
        path = str(tmp_path_factory.mktemp("lazy") / "table.parquet")
        table = pa.table(cells)
        pq.write_table(table, path, row_group_size=len(table) // parts + 1)
        if request.param == "dask":
            request.getfixturevalue("cluster")
            return dd.read_parquet(path, split_row_groups=True)
        if request.param == "spark":
            return request.getfixturevalue("spark").read.parquet(path)
        return duckdb.read_parquet(path) if request.param == "duckdb" else pl.scan_parquet(path)

    return make
