"""The engine's own stage. A job that names a download among its sources reads its receipt."""

from extsum.engine.artifact import Artifact
from extsum.engine.stage import Estimate, stage
from extsum.engine.work import Work

RECEIPT = Artifact("downloads/{download}.json")


@stage(
    "extsum.io.downloads.fetch:fetch",
    memory=Estimate(500),
    minutes=Estimate(60),
    fetches=True,
    receipt=RECEIPT,
)
def fetch(study: object, download: str) -> Work:
    return Work(settings={"name": download})
