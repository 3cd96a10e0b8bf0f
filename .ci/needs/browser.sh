# Chromium, for the tests of the report. They are skipped where there is none.
if ! command -v chromium >/dev/null && [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    # `update` does not wait for another apt, as `install` does.
    for attempt in $(seq 30); do
        apt-get update -qq && break
        sleep "$attempt"
    done
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -y -qq \
        --no-install-recommends chromium fonts-dejavu-core >/dev/null
fi
