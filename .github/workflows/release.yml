name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+", "v[0-9]+.[0-9]+.[0-9]+-*"]
permissions:
  contents: read
defaults:
  run: {shell: bash}
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version: stable, cache: false}
      - uses: mlugg/setup-zig@v2
        with: {version: 0.15.2, use-cache: false}
      - run: scripts/release "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v4
        with: {name: dist, path: dist}

  # Nothing is published until each archive has been installed and run on its own platform.
  try:
    needs: build
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: actions/download-artifact@v4
        with: {name: dist, path: dist}
      - run: scripts/try-release dist

  publish:
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/download-artifact@v4
        with: {name: dist, path: dist}
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - name: Push the image
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          tags=(--tag "$image:${GITHUB_REF_NAME#v}")
          [[ $GITHUB_REF_NAME = *-* ]] || tags+=(--tag "$image:latest")
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker buildx build --file packaging/Dockerfile --build-arg "VERSION=$GITHUB_REF_NAME" \
            --platform linux/amd64,linux/arm64 "${tags[@]}" --push dist
      - name: Publish the archives
        run: |
          flags=(--verify-tag --generate-notes)
          [[ $GITHUB_REF_NAME != *-* ]] || flags+=(--prerelease)
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" dist/*

  homebrew:
    needs: publish
    if: vars.HOMEBREW_TAP && !contains(github.ref_name, '-')
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          repository: ${{ vars.HOMEBREW_TAP }}
          token: ${{ secrets.HOMEBREW_TAP_TOKEN }}
      - uses: actions/download-artifact@v4
        with: {name: dist, path: dist}
      - run: |
          install -D -m 644 dist/dossier.rb Formula/dossier.rb
          git add Formula
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" commit --message "dossier ${GITHUB_REF_NAME#v}"
          git push

  mcp-registry:
    needs: publish
    if: vars.MCP_REGISTRY && !contains(github.ref_name, '-')
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with: {name: dist}
      - run: |
          gh release download --repo modelcontextprotocol/registry --pattern mcp-publisher_linux_amd64.tar.gz --output - | tar -xz mcp-publisher
          ./mcp-publisher login github-oidc
          ./mcp-publisher publish
        env:
          GH_TOKEN: ${{ github.token }}
