# Runs `unitycli selftest` in real Editors. It needs a licence in the repository's secrets, and is skipped without one:
# UNITY_LICENSE (the text of a .ulf file), or UNITY_SERIAL with UNITY_EMAIL and UNITY_PASSWORD.
name: Real Editors

on:
  workflow_dispatch:
  schedule:
    - cron: "17 4 * * 1"
  push:
    tags: ["v*"]

permissions:
  contents: read

# A serial has few seats.
concurrency: real-editors

jobs:
  # A job's condition cannot read secrets.
  licence:
    runs-on: ubuntu-latest
    outputs:
      present: ${{ steps.look.outputs.present }}
    steps:
      - id: look
        env:
          PRESENT: ${{ secrets.UNITY_LICENSE != '' || secrets.UNITY_SERIAL != '' }}
        run: |
          echo "present=$PRESENT" >> "$GITHUB_OUTPUT"
          [ "$PRESENT" = true ] || echo "::notice::No Unity licence is set, so no real Editor was tried."

  selftest:
    needs: licence
    if: needs.licence.outputs.present == 'true'
    strategy:
      fail-fast: false
      max-parallel: 1
      matrix:
        unity: [2021.3.45f1, 2022.3.62f1, 6000.0.58f1, 6000.3.8f1]
    runs-on: ubuntu-latest
    container: unityci/editor:ubuntu-${{ matrix.unity }}-base-3
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      UNITY_EDITOR: /opt/unity/Editor/Unity
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v6
      - name: Install the wheel
        run: |
          uv build --wheel
          uv venv --python 3.13 /tmp/unitycli
          uv pip install --python /tmp/unitycli dist/*.whl
      - name: Activate Unity
        env:
          LICENSE: ${{ secrets.UNITY_LICENSE }}
          SERIAL: ${{ secrets.UNITY_SERIAL }}
          EMAIL: ${{ secrets.UNITY_EMAIL }}
          PASSWORD: ${{ secrets.UNITY_PASSWORD }}
        run: |
          if [ -n "$SERIAL" ]; then
            "$UNITY_EDITOR" -batchmode -nographics -quit -logFile - -createProject /tmp/activation \
              -serial "$SERIAL" -username "$EMAIL" -password "$PASSWORD"
          else
            mkdir -p ~/.local/share/unity3d/Unity
            printf '%s' "$LICENSE" > ~/.local/share/unity3d/Unity/Unity_lic.ulf
          fi
      - name: Headless
        id: headless
        run: /tmp/unitycli/bin/unitycli selftest --headless --report selftest-headless.md
      - name: With a window
        if: ${{ !cancelled() && steps.headless.conclusion != 'skipped' }}
        run: >-
          xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24"
          /tmp/unitycli/bin/unitycli selftest --report selftest-window.md
      - name: Return the licence
        if: always()
        env:
          SERIAL: ${{ secrets.UNITY_SERIAL }}
          EMAIL: ${{ secrets.UNITY_EMAIL }}
          PASSWORD: ${{ secrets.UNITY_PASSWORD }}
        run: |
          if [ -n "$SERIAL" ]; then
            "$UNITY_EDITOR" -batchmode -nographics -quit -logFile - -projectPath /tmp/activation \
              -returnlicense -username "$EMAIL" -password "$PASSWORD"
          fi
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: selftest-${{ matrix.unity }}
          path: selftest-*.md
