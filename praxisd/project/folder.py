"""Finding a project, and using its files without following a symlink out of it."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from praxisd.errors import cause_of
from praxisd.project.errors import Code, ProjectError

PRAXIS = ".praxis"
MAX_BYTES = 64_000_000
_UNFINISHED = ".praxisd-tmp"


def find_root(directory: str) -> str:
    """The nearest folder with a `.git`, else `directory`, whose symlinks must be resolved."""
    folder = directory
    while not os.access(f"{folder}/.git", os.F_OK, follow_symlinks=False):
        if not folder:
            return directory
        folder = folder.rpartition("/")[0]
    return folder or "/"


def has_praxis(root: str) -> bool:
    return os.access(f"{root}/{PRAXIS}", os.F_OK, follow_symlinks=False)


class Folder:
    """An open directory. Whatever its path is swapped for later, this stays the same one."""

    def __init__(self, path: str, descriptor: int) -> None:
        self.path = path
        self.descriptor = descriptor

    def status(self, name: str) -> os.stat_result | None:
        try:
            return os.lstat(name, dir_fd=self.descriptor)
        except FileNotFoundError:
            return None

    def file_mode(self, name: str, unsafe: Code) -> int | None:
        """None if there is no such file. Anything but a regular file is refused."""
        status = self.status(name)
        if status and not stat.S_ISREG(status.st_mode):
            raise ProjectError(unsafe, f"{self.path}/{name} is a symlink or not a regular file")
        return stat.S_IMODE(status.st_mode) if status else None

    def read(self, name: str, unsafe: Code) -> bytes | None:
        if self.file_mode(name, unsafe) is None:
            return None
        flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
        with open(os.open(name, flags, dir_fd=self.descriptor), "rb") as file:
            _check_size(os.fstat(file.fileno()).st_size)
            return file.read()

    def replace(
        self, name: str, data: bytes, unsafe: Code, *, mode: int = 0o600, durable: bool = True
    ) -> None:
        """If this raises, the file is as it was."""
        self.file_mode(name, unsafe)
        _check_size(len(data))
        here = self.descriptor
        temporary = f".{name.partition('.')[0]}-{os.urandom(4).hex()}{_UNFINISHED}"
        descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=here)
        try:
            with open(descriptor, "wb") as file:
                os.fchmod(descriptor, mode)
                file.write(data)
                file.flush()
                if durable:
                    os.fsync(descriptor)
            os.replace(temporary, name, src_dir_fd=here, dst_dir_fd=here)
        except BaseException:
            with suppress(OSError):
                os.unlink(temporary, dir_fd=here)
            raise
        if durable:
            with suppress(OSError):
                os.fsync(here)

    def remove_unfinished(self) -> None:
        """Delete what a writer of ours left when it was killed."""
        for name in os.listdir(self.descriptor):
            if name.endswith(_UNFINISHED):
                with suppress(OSError):
                    os.unlink(name, dir_fd=self.descriptor)


@contextmanager
def opened(*parts: str) -> Iterator[Folder]:
    path = os.path.join(*parts)
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    except OSError as error:
        if error.errno in (errno.ELOOP, errno.ENOTDIR):
            raise ProjectError(
                "unsafe_state_path", f"{path} is a symlink or not a directory"
            ) from None
        raise
    try:
        yield Folder(path, descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def failing_as(code: Code, what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ProjectError(code, f"{what}: {cause_of(error)}") from None


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise OSError(errno.EFBIG, f"it is over the limit of {MAX_BYTES // 10**6} MB")
