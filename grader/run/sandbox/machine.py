"""Why this machine cannot confine code, and what its owner can do about it."""

import ctypes.util
import sys
import tempfile
from pathlib import Path

import psutil

#: The file systems through which WSL and Docker Desktop show their host's folders.
_OF_THE_HOST = {"9p", "drvfs", "virtiofs", "fakeowner", "fuse.grpcfuse"}
_NATIVE = {
    "darwin": "The sandbox needs Linux, so on macOS grade in Docker Desktop.",
    "win32": "The sandbox needs Linux, so on Windows grade in WSL 2 or in Docker Desktop.",
}
_USE_LINUX = "Use Linux 5.13 or later with Landlock: WSL 2 or a Docker Desktop container will do."


def way_out() -> str:
    """What to tell someone whose sandbox has failed to start."""
    advice = _NATIVE.get(sys.platform, _USE_LINUX)
    if sys.platform == "linux":
        advice = _about_landlock() or _about_libseccomp() or _about_host_folders() or advice
    return (
        f"{advice}\nSee docs/install.md. To run the code unconfined, with all of your own rights, "
        "pass --trust-submissions."
    )


def _about_landlock() -> str:
    import py_landlock as landlock

    try:
        landlock.get_abi_version()
    except landlock.LandlockNotAvailableError:
        return (
            "This kernel has no Landlock, as in Apple's `container`, WSL 1 and gVisor. "
            + _USE_LINUX
        )
    except landlock.LandlockDisabledError:
        return "Landlock is switched off. Add it to the kernel's `lsm=` boot option, and restart."
    except (landlock.LandlockError, OSError):
        return "A seccomp profile forbids Landlock. Update Docker, or allow the landlock_* calls."
    return ""


def _about_libseccomp() -> str:
    if ctypes.util.find_library("seccomp"):
        return ""
    return "libseccomp is missing. On Debian or Ubuntu, run `sudo apt-get install libseccomp2`."


def _about_host_folders() -> str:
    """Advice for when Python or TMPDIR is in a folder of the host, where Landlock fails."""
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    for folder, remedy in (
        (sys.prefix, "Install the grader under your Linux home folder"),
        (sys.base_prefix, "Use a Python that is installed in Linux itself"),
        (tempfile.gettempdir(), "Set TMPDIR to /tmp"),
    ):
        path = Path(folder).resolve()
        kind = next((kinds[above] for above in (path, *path.parents) if above in kinds), "")
        if kind in _OF_THE_HOST:
            return (
                f"{path} is shared from Windows or macOS ({kind}), and Landlock does not work "
                f"there. {remedy}. Submissions and --out can stay where they are."
            )
    return ""
