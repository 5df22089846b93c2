"""The seccomp filter: the system calls that numerical code needs, and no others."""

import errno
import fcntl
import mmap
import os
import tempfile
import termios

import pyseccomp as seccomp
from pyseccomp import EQ, LT, MASKED_EQ, NE, Arg

from grader.run.sandbox import kernel

_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate
    sendfile stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat umask
    poll ppoll select pselect6
    brk munmap mremap mprotect madvise
    futex set_robust_list set_tid_address rseq sched_yield exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait sigaltstack restart_syscall
    alarm setitimer getitimer pause nanosleep
    gettimeofday time times getrusage getrlimit getrandom uname sysinfo getcpu
    getpid gettid getuid geteuid getgid getegid
"""
# Octave is confined first and started then. Landlock lets nothing else be executed.
_EXECUTING = "execve arch_prctl"
# These succeed and do nothing. Landlock does not cover them, and failing would break `shutil.copy`.
# Syncing would wait for the disk, which no time limit counts.
_IGNORED = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat flock
    listxattr llistxattr flistxattr fsync fdatasync
"""
# These fail as unknown, so the C library uses older calls, whose arguments a filter can read.
_UNKNOWN = "clone3 openat2 renameat2 fallocate copy_file_range"
_CLONE_FILES, _CLONE_VFORK, _CLONE_THREAD = 0x400, 0x4000, 0x10000
_MAX_CLOCKS = 16


class SyscallFilter:
    """A seccomp filter that is compiled once, which takes far longer than loading it does."""

    def __init__(self, *, may_execute: bool = False) -> None:
        rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
        for action, names in (
            (seccomp.ALLOW, _ALLOWED + _EXECUTING * may_execute),
            (seccomp.ERRNO(0), _IGNORED),
            (seccomp.ERRNO(errno.ENOSYS), _UNKNOWN),
        ):
            for name in names.split():
                rules.add_rule(action, name)
        for name, *conditions in _allowed_with_conditions():
            rules.add_rule(seccomp.ALLOW, name, *conditions)
        # The one error that pthread_getattr_np(3) tolerates.
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "sched_getaffinity", Arg(0, NE, 0))
        with tempfile.TemporaryFile() as file:
            rules.export_bpf(file)
            file.seek(0)
            self._program = file.read()

    def confine(self) -> None:
        kernel.load_filter(self._program)


def _allowed_with_conditions() -> list[tuple[str, *tuple[Arg, ...]]]:
    thread = _CLONE_THREAD | _CLONE_FILES
    rules: list[tuple[str, *tuple[Arg, ...]]] = [
        # Only threads: no new process, no second table of open files, and no vfork, whose wait
        # would look like waiting for the disk.
        ("clone", Arg(0, MASKED_EQ, thread | _CLONE_VFORK, thread)),
        # Shared pages outlive their mapping, and so would escape the limits on memory and disk.
        ("mmap", Arg(3, MASKED_EQ, mmap.MAP_SHARED, 0)),
        ("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0)),  # Reading its own limits.
        ("sched_getaffinity", Arg(0, EQ, 0)),
    ]
    # Other ids name the CPU clocks of other processes.
    for name in ("clock_gettime", "clock_getres", "clock_nanosleep"):
        rules.append((name, Arg(0, LT, _MAX_CLOCKS)))
    # Other commands can aim signals at a process, or lock a file against it.
    for command in (
        fcntl.F_DUPFD,
        fcntl.F_DUPFD_CLOEXEC,
        fcntl.F_GETFD,
        fcntl.F_SETFD,
        fcntl.F_GETFL,
    ):
        rules.append(("fcntl", Arg(1, EQ, command)))
    for request in (termios.TCGETS, termios.TIOCGWINSZ, termios.FIOCLEX, termios.FIONCLEX):
        rules.append(("ioctl", Arg(1, EQ, request)))
    # Before its third version, Landlock lets O_TRUNC empty a file that is opened for reading.
    for name, flags in (("open", 1), ("openat", 2)):
        rules.append((name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0)))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.append((name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode)))
    return rules
