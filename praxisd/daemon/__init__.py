"""The socket, the watcher, the timers and the lifetime of the daemon."""
