"""Installs the top-level `sql/` and `fixtures/` folders under names that no other project has."""

from setuptools import find_namespace_packages, setup

FOLDERS = {"maritime_sql": "maritime_sql", "maritime_sql_queries": "sql", "maritime_sql_fixtures": "fixtures"}
DATA_ENDINGS = ["css", "csv", "html", "js", "json", "md", "parquet", "sql", "toml"]

# Setuptools wants every folder declared as a package, even one that holds only data.
setup(
    packages=[
        ".".join(filter(None, [package, inner]))
        for package, folder in FOLDERS.items()
        for inner in ["", *find_namespace_packages(folder, exclude=["*__pycache__"])]
    ],
    package_dir=FOLDERS,
    package_data={"": ["py.typed", *(f"*.{ending}" for ending in DATA_ENDINGS)]},
)
