"""Installs the top-level `sql/` and `fixtures/` folders under names that no other project has."""

from setuptools import find_packages, setup

RENAMED = {"maritime_sql_queries": "sql", "maritime_sql_fixtures": "fixtures"}
DATA_ENDINGS = ["css", "csv", "html", "js", "json", "md", "parquet", "sql", "toml"]

setup(
    packages=[*find_packages(include=["maritime_sql*"]), *RENAMED],
    package_dir={"maritime_sql": "maritime_sql", **RENAMED},
    package_data={"": ["py.typed", *(f"**/*.{ending}" for ending in DATA_ENDINGS)]},
)
