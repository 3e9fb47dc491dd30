import shutil
from importlib.util import find_spec

import pytest

# On inputs this small, the optimising compiler costs more than it saves.
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"

needs_spark = pytest.mark.skipif(
    not (find_spec("pyspark") and shutil.which("java")), reason="Spark needs the extra `spark` and Java 17"
)


@pytest.fixture(scope="package")
def spark():
    from maritime_sql.engine.spark_session import open_session
    from maritime_sql.options.engine import EngineOptions

    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("JAVA_TOOL_OPTIONS", QUICK_JVM)
        session = open_session(EngineOptions(threads=2, memory_limit="2GB"))
    yield session
    session.stop()
