"""The few Linux calls that the standard library lacks."""

import ctypes
import os
import signal

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _capset = _libc.prctl, _libc.capset
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION_3 = 0x20080522
_BYTES_PER_INSTRUCTION = 8
_Header, _Capabilities = ctypes.c_uint32 * 2, ctypes.c_uint32 * 6


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def die_with(parent: int) -> None:
    _set("PR_SET_PDEATHSIG", _PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:  # The parent has died already, so no signal will come.
        signal.raise_signal(signal.SIGKILL)


def become(user: int) -> None:
    """Switch to this user and group. Call it before `die_with`, whose signal it would clear."""
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)


def drop_privileges() -> None:
    """Give up all capabilities for good.

    Root keeps its user id, since Python may be installed where only root can read.
    """
    _check("capset", _capset(_Header(_CAPABILITY_VERSION_3, 0), _Capabilities()))
    _set("PR_SET_NO_NEW_PRIVS", _PR_SET_NO_NEW_PRIVS, 1)


def load_filter(program: bytes) -> None:
    described = _Program(len(program) // _BYTES_PER_INSTRUCTION, program)
    _set("seccomp", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(described))


def _set(name: str, option: int, first: int, second: int = 0) -> None:
    _check(name, _prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))))


def _check(name: str, status: int) -> None:
    if status:
        raise OSError(f"the kernel refused {name}: {os.strerror(ctypes.get_errno())}")
