"""Run a command, and print the most megabytes that it held apart from mapped files.

The system drops the pages of a mapped file when it needs them, so they are no part of what a
process needs. Linux keeps no peak of the rest, so it is read every 10 ms.
"""

import re
import subprocess
import sys
import time
from pathlib import Path


def main() -> int:
    child, kilobytes = subprocess.Popen(sys.argv[1:], close_fds=False), 0
    while child.poll() is None:
        status = Path(f"/proc/{child.pid}/status").read_text()
        kilobytes = max(kilobytes, sum(map(int, re.findall(r"Rss(?:Anon|Shmem):\s+(\d+)", status))))
        time.sleep(0.01)
    print(kilobytes * 1024 / 1e6)
    return child.returncode


if __name__ == "__main__":
    sys.exit(main())
