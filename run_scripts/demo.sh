#!/usr/bin/env bash
# Install into .venv, then train a tiny model and read PDFs with it. The arguments are those of `wukong demo`.
set -euo pipefail

# shellcheck source=run_scripts/install.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/install.sh"
install_project ""
exec wukong demo "$@"
