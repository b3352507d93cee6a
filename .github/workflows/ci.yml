name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Build and test
        run: scripts/test
      - name: Show the changed goldens
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: scripts/review-goldens build/clmigrate "$BASE" >>"$GITHUB_STEP_SUMMARY"
  action:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Copy the example out of the project
        run: cp -r examples "$RUNNER_TEMP/examples"
      - name: Review it with the Action
        id: review
        uses: ./
        with:
          paths: ${{ runner.temp }}/examples
          fail: false
      - name: The patch applies
        env:
          PATCH: ${{ steps.review.outputs.patch }}
        run: git -C "$RUNNER_TEMP/examples" apply "$PATCH"
