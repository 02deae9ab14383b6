#!/usr/bin/env bash
# Runs the real GitHub Copilot CLI against mock_api.py, in a scratch HOME. See README.md.
set -euo pipefail
usage="usage: COPILOT_BIN=/path/to/copilot $0 SCRATCH_HOME PROJECT_DIR [copilot arguments...]"
bin=${COPILOT_BIN-}
mock=mock_api.py
rig=$(cd "$(dirname "$0")" && pwd -P)
source "$rig/offline-common.sh"

config=$home/.copilot/config.json
mkdir -p "$home/.copilot"
[[ -e $config ]] || echo '{"trustedFolders": ["'"$project"'"], "banner": "never"}' >"$config"

vars+=(COPILOT_OFFLINE=true COPILOT_AUTO_UPDATE=false COPILOT_MODEL=claude-sonnet-4-5
  COPILOT_PROVIDER_TYPE=anthropic COPILOT_PROVIDER_BASE_URL="http://127.0.0.1:$port" COPILOT_PROVIDER_API_KEY="$key")
launch "$@"
