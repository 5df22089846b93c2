"""Making forks cheaper. The kernel copies and frees a page table entry for each page."""

import ctypes
from pathlib import Path

_HUGE_PAGE, _MADV_COLLAPSE = 2**21, 25


def use_huge_pages() -> None:
    """Move this process's data into huge pages. Linux before 6.1 refuses, which does no harm."""
    madvise = ctypes.CDLL(None).madvise
    madvise.argtypes = (ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int)
    for mapping in Path("/proc/self/maps").read_bytes().splitlines():
        addresses, rights, _, _, inode, *_ = mapping.split()
        if (rights, inode) == (b"rw-p", b"0"):
            start, end = (int(address, 16) for address in addresses.split(b"-"))
            # One at a time, as the kernel gives up at the first page that is not in use.
            for page in range(start + -start % _HUGE_PAGE, end - _HUGE_PAGE + 1, _HUGE_PAGE):
                madvise(page, _HUGE_PAGE, _MADV_COLLAPSE)
