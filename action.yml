name: clmigrate
description: Annotate OpenCL sub-buffers, summarise their migration to offsets, and attach the patch
inputs:
  paths:
    description: The files and folders that the patch may change, one to a line
    default: .
  options:
    description: More options for clmigrate, separated by white space
    default: ''
  fail:
    description: Whether the step fails when there are findings or changes
    default: 'true'
  artifact:
    description: The name under which the patch is attached
    default: clmigrate-patch
outputs:
  status:
    description: 0 if nothing is left to do, else 1
    value: ${{ steps.review.outputs.status }}
  patch:
    description: The path of the patch; empty if nothing would change
    value: ${{ steps.review.outputs.patch }}
runs:
  using: composite
  steps:
    - name: Install packages
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/install-packages"'
    - name: Review
      id: review
      shell: bash
      env:
        CLMIGRATE_PATHS: ${{ inputs.paths }}
        CLMIGRATE_OPTIONS: ${{ inputs.options }}
      run: '"$GITHUB_ACTION_PATH/hooks/github-review"'
    - name: Attach the patch
      if: steps.review.outputs.patch != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.review.outputs.patch }}
    - name: Fail on findings
      if: inputs.fail == 'true' && steps.review.outputs.status != '0'
      shell: bash
      run: exit 1
