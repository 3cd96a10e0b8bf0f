# systemd, a desktop's notification server and an ntfy server, for tests/daemon and tests/notify.
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends \
        systemd procps xvfb dunst dbus-daemon fonts-dejavu-core >/dev/null
fi
if command -v micromamba >/dev/null; then
    [ -x .tools/ntfy/bin/ntfy ] ||
        micromamba create --quiet --yes --prefix "$PWD/.tools/ntfy" --channel conda-forge ntfy=2.21
    export PRAXISD_TEST_NTFY="$PWD/.tools/ntfy/bin/ntfy"
fi
