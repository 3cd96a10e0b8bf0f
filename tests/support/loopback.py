"""Under `unshare -n`: brings loopback up, and runs its arguments as a command."""

import fcntl
import os
import socket
import struct
import sys

if __name__ == "__main__":
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("this network namespace has more than loopback")
    with socket.socket() as s:  # SIOCSIFFLAGS, IFF_UP | IFF_LOOPBACK | IFF_RUNNING
        fcntl.ioctl(s, 0x8914, struct.pack("16sH22x", b"lo", 0x49))
    os.execvp(sys.argv[1], sys.argv[1:])
