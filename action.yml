name: Dossier
description: Review a pull request, and post or annotate the result. Check out with fetch-depth 0 first.
inputs:
  post:
    description: Post to the pull request, in place of annotations. It needs the permission "pull-requests write"
    default: "false"
  review:
    description: Have the model that the DOSSIER_LLM_ variables name review the change
    default: "false"
  fail-on-severity:
    description: With review, the severity of a remark that fails the step
  token:
    description: The token to post with
    default: ${{ github.token }}
  version:
    description: The release to run, or "latest"; by default the one that the action's own ref names
  base:
    description: The target commit or branch
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  head:
    description: The commit to review
    default: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}
  title:
    description: The first line of the change's intent
    default: ${{ github.event.pull_request.title }}
  description:
    description: The rest of the change's intent
    default: ${{ github.event.pull_request.body }}
  budget:
    description: The most tokens; by default the project's config decides
  format:
    description: markdown, xml, json, html or sarif
    default: markdown
  fail-on:
    description: Kinds of alert that fail the step, separated by commas, or "all"
  directory:
    description: The checkout, from the workspace
    default: .
outputs:
  path:
    description: The file that holds the dossier
    value: ${{ steps.context.outputs.path }}
runs:
  using: composite
  steps:
    - id: release
      shell: bash
      env:
        VERSION: ${{ inputs.version }}
        REF: ${{ github.action_ref }}
      run: |
        echo "$RUNNER_TEMP/dossier-bin" >>"$GITHUB_PATH"
        echo "DOSSIER_CACHE_DIR=$RUNNER_TEMP/dossier-cache" >>"$GITHUB_ENV"
        [ "$REF" != main ] || REF=latest
        status=4 # there is no release, as for an action in a local folder
        if [ -n "$VERSION$REF" ]; then
          bash "$GITHUB_ACTION_PATH/scripts/fetch-release" "$RUNNER_TEMP/dossier-bin" "${VERSION:-$REF}" && status=0 || status=$?
        fi
        # A build is of the action's own source, so it cannot stand in for a version that was named.
        [ "$status" = 4 ] && [ "${VERSION:-latest}" = latest ] || exit "$status"
        echo "missing=true" >>"$GITHUB_OUTPUT"
    - id: source
      if: steps.release.outputs.missing
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find . -type f -not -path './.git/*' | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"
        # Any Go fetches the version that it needs. Installing another would change the job's own.
        command -v go >/dev/null || echo "go=$(sed -n 's/^go //p' go.mod)" >>"$GITHUB_OUTPUT"
    - id: binary
      if: steps.release.outputs.missing
      uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/dossier-bin
        key: dossier-bin-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.binary.outputs.cache-hit != 'true' && steps.source.outputs.go
      uses: actions/setup-go@v6
      with:
        go-version: ${{ steps.source.outputs.go }}
        cache: false
    - id: build
      if: steps.release.outputs.missing && steps.binary.outputs.cache-hit != 'true'
      shell: bash
      # The job's own Go settings may be for another platform, or without cgo.
      env:
        CGO_ENABLED: "1"
        GOARCH: ""
        GOFLAGS: ""
        GOOS: ""
        GOTOOLCHAIN: auto
        GOWORK: "off"
      run: go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -o "$RUNNER_TEMP/dossier-bin/" ./cmd/dossier
    # A pull request reads only its own caches and its target's. So the key is the target's commit, which a run on push has saved.
    - uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/dossier-cache
        key: dossier-cache-${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.sha }}
        restore-keys: dossier-cache-
    - id: context
      shell: bash
      # Anyone can write a pull request's text, so it travels in the environment and never in the script.
      env:
        BASE: ${{ inputs.base }}
        HEAD: ${{ inputs.head }}
        TITLE: ${{ inputs.title }}
        DESCRIPTION: ${{ inputs.description }}
        BUDGET: ${{ inputs.budget }}
        FORMAT: ${{ inputs.format }}
        FAIL_ON: ${{ inputs.fail-on }}
        DIRECTORY: ${{ inputs.directory }}
      run: |
        folder=$(mktemp -d "$RUNNER_TEMP/dossier.XXXXXX")
        out=$folder/dossier.${FORMAT/markdown/md}
        echo "path=$out" >>"$GITHUB_OUTPUT"
        args=(--directory="$DIRECTORY" ${BASE:+"--base=$BASE"} ${HEAD:+"--head=$HEAD"} ${FAIL_ON:+"--fail-on=$FAIL_ON"})
        if [ -n "$TITLE$DESCRIPTION" ]; then
          printf '%s\n\n%s\n' "$TITLE" "$DESCRIPTION" >"$folder/intent"
          args+=(--intent="@$folder/intent")
        fi
        # Messages name the pull request's files, and the runner must take none of that for a command.
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
        echo "::stop-commands::$resume"
        status=0
        { dossier context "${args[@]}" --format="$FORMAT" ${BUDGET:+"--budget=$BUDGET"} >"$out"; } 2>&1 || status=$?
        if [ "$status" = 0 ] || [ "$status" = 3 ]; then
          dossier context "${args[@]}" --format=alerts 2>/dev/null || true
          echo "done=true" >>"$GITHUB_OUTPUT"
        fi
        echo "::$resume::"
        exit "$status"
    - id: report
      if: ${{ !cancelled() && steps.context.outputs.done && inputs.base }}
      shell: bash
      env:
        POST: ${{ inputs.post }}
        REVIEW: ${{ inputs.review }}
        SEVERITY: ${{ inputs.fail-on-severity }}
        TOKEN: ${{ inputs.token }}
        BASE: ${{ inputs.base }}
        HEAD: ${{ inputs.head }}
        BUDGET: ${{ inputs.budget }}
        DIRECTORY: ${{ inputs.directory }}
        DOSSIER_FILE: ${{ steps.context.outputs.path }}
        PULL: ${{ github.event.pull_request.number }}
        FORK: ${{ github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name != github.repository }}
      run: |
        folder=$(dirname "$DOSSIER_FILE")
        if [ "$FORK" = true ] && [ "$POST$REVIEW" != falsefalse ]; then
          echo "::notice title=Dossier::A pull request from a fork gets no secrets and a token that only reads, so its alerts are annotations."
          POST=false
          [ -n "$SEVERITY" ] || REVIEW=false # a gate must not pass unreviewed
        fi
        args=(context)
        [ "$REVIEW" != true ] || args=(review ${SEVERITY:+"--fail-on=$SEVERITY"})
        args+=(--directory="$DIRECTORY" --format=github ${BUDGET:+"--budget=$BUDGET"})
        [ -n "$PULL" ] || POST=false
        if [ "$POST" = true ]; then
          args+=(--post)
          export DOSSIER_FORGE_TOKEN=$TOKEN
        else
          args+=(--base="$BASE" ${HEAD:+"--head=$HEAD"})
        fi
        unset TOKEN
        [ ! -e "$folder/intent" ] || args+=(--intent="@$folder/intent")
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
        echo "::stop-commands::$resume"
        status=0
        { dossier "${args[@]}" >"$folder/annotations"; } 2>&1 || status=$?
        echo "::$resume::"
        [ "$POST$status" = true0 ] || cat "$folder/annotations"
        exit "$status"
