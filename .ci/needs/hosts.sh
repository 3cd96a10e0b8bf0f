# The agent hosts, at the versions that hosts.json pins and docs/hosts.md names.
hosts="$PWD/.tools/hosts"
mkdir -p "$hosts"
cp .ci/needs/hosts.json "$hosts/package.json"
(
    set -e
    cd "$hosts"
    # DSH needs a newer Node than Debian's, and npm does not finish resolving its dependencies.
    [ -x node/bin/node ] || micromamba create --quiet --yes -p "$PWD/node" -c conda-forge nodejs=24
    PATH="$PWD/node/bin:$PATH"
    npm install --global --prefix node --silent --no-audit --no-fund pnpm@10
    pnpm install --config.node-linker=hoisted --no-lockfile --ignore-scripts --reporter=silent
    node node_modules/@anthropic-ai/claude-code/install.cjs
    ln -sf "$PWD/node/bin/node" "$PWD/node/bin/pnpm" node_modules/.bin
)
export PRAXISD_TEST_HOSTS="$hosts/node_modules/.bin"
