name: macprobe review
description: Blind review of a pull request by models of different families, with findings that were run.

inputs:
  fail-on:
    description: Fail when a problem of this weight stands. One of blocker, major and none.
    default: blocker
  post:
    description: Keep one comment on the pull request up to date. It needs pull-requests write.
    default: "true"
  token:
    description: For reading the pull request, and for the comment.
    default: ${{ github.token }}

outputs:
  status:
    description: macprobe's exit status. 5 is a problem that stands, and 3 a review that is incomplete.
    value: ${{ steps.review.outputs.status }}
  sarif:
    description: The path of a SARIF file for upload-sarif. It is empty unless every seat filed.
    value: ${{ steps.review.outputs.sarif }}
  head:
    description: The commit that was reviewed, whose lines the SARIF file counts.
    value: ${{ steps.review.outputs.head }}
  json:
    description: The path of the review as JSON.
    value: ${{ steps.review.outputs.json }}

runs:
  using: composite
  steps:
    - name: Fetch the history
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        PULL: ${{ github.event.pull_request.number }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action" history
    - name: Install macprobe
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action" install
    - name: Start the sandbox
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action" sandbox
    - name: Restore the earlier reviews
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/macprobe/kept
        key: macprobe-${{ github.event.pull_request.number }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: macprobe-${{ github.event.pull_request.number }}-
    - name: Review
      id: review
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        GH_REPO: ${{ github.repository }}
        PULL: ${{ github.event.pull_request.number }}
        BASE: ${{ github.event.pull_request.base.sha }}
        FROM_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
        FAIL_ON: ${{ inputs.fail-on }}
        POST: ${{ inputs.post }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action" review
    - name: Save the reviews
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/macprobe/kept
        key: macprobe-${{ github.event.pull_request.number }}-${{ github.run_id }}-${{ github.run_attempt }}
    - name: Exit as the review did
      shell: bash
      env:
        STATUS: ${{ steps.review.outputs.status }}
      run: exit "$STATUS"
