import subprocess
import sys

from extsum.io.hashing import stable_hash


def test_another_process_gets_the_same_hash():
    code = "from extsum.io.hashing import stable_hash; print(stable_hash(1, 'a'))"
    assert int(subprocess.check_output([sys.executable, "-c", code])) == stable_hash(1, "a")


def test_parts_do_not_run_together():
    assert stable_hash(1, "23") != stable_hash(12, "3")
