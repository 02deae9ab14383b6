#!/usr/bin/env bash
# Runs the real opencode against mock_api.py, in a scratch HOME. See README.md.
set -euo pipefail
usage="usage: OPENCODE_BIN=/path/to/opencode $0 SCRATCH_HOME PROJECT_DIR [opencode arguments...]"
bin=${OPENCODE_BIN-}
mock=mock_api.py
rig=$(cd "$(dirname "$0")" && pwd -P)
source "$rig/offline-common.sh"

config='{
  "model": "anthropic/claude-sonnet-4-5",
  "share": "disabled",
  "permission": {"bash": "ask", "edit": "ask", "webfetch": "ask"},
  "provider": {"anthropic": {"options": {"baseURL": "http://127.0.0.1:'$port'/v1"}}}
}'
# With any plugin, opencode first installs a package from npm. Told that it is offline, npm gives up at once.
vars+=(ANTHROPIC_API_KEY="$key" OPENCODE_CONFIG_CONTENT="$config" npm_config_offline=true
  OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1
  OPENCODE_DISABLE_DEFAULT_PLUGINS=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1)
launch "$@"
