# shellcheck shell=bash disable=SC2154
# A real forge, to post reviews to.
if command -v micromamba >/dev/null; then
  if [ ! -x "$tools/gitea/bin/gitea" ]; then
    micromamba create --yes --quiet --no-deps --prefix "$tools/gitea" --channel conda-forge gitea >/dev/null
  fi
  export DOSSIER_TEST_GITEA=$tools/gitea/bin/gitea
else
  echo "micromamba is missing, so the test against Gitea is skipped" >&2
fi
