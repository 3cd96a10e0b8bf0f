# The agent hosts, at the versions that docs/hosts.md names.
hosts="$PWD/.tools/hosts"
mkdir -p "$hosts"
npm install --prefix "$hosts" --silent --no-audit --no-fund --ignore-scripts \
    @anthropic-ai/claude-code@2.1.358
node "$hosts/node_modules/@anthropic-ai/claude-code/install.cjs"
export PRAXISD_TEST_HOSTS="$hosts/node_modules/.bin"
