version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - lll
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    lll:
      line-length: 120
      tab-width: 4
    depguard:
      rules:
        search:
          files: ["**/solver/internal/bfs/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        solver:
          files: ["**/solver/**", "!**/solver/kindtest/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/puzzleq/puzzleq/solver]
        tasks:
          files: ["**/tasks/*.go", "**/internal/{anneal,chunk}/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/hibiken/asynq
            - github.com/puzzleq/puzzleq/internal/anneal
            - github.com/puzzleq/puzzleq/solver
            - github.com/puzzleq/puzzleq/tasks
        asynq:
          files: ["$all", "!**/internal/dispatch/*.go", "!**/tasks/delivery.go", "!$test"]
          deny:
            - pkg: github.com/hibiken/asynq
              desc: go through internal/dispatch
        codec:
          files: ["**/internal/codec/*.go", "!$test"]
          deny:
            - pkg: github.com/redis
              desc: the encodings need no Redis
        queue:
          files:
            - "**/producer/*.go"
            - "**/worker/*.go"
            - "**/internal/{codec,dispatch,redisconn,store}/*.go"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/puzzleq/puzzleq/internal/chunk
            - github.com/puzzleq/puzzleq/internal/codec
            - github.com/puzzleq/puzzleq/internal/dispatch
            - github.com/puzzleq/puzzleq/internal/redisconn
            - github.com/puzzleq/puzzleq/internal/repeat
            - github.com/puzzleq/puzzleq/internal/store
            - github.com/puzzleq/puzzleq/solver
            - github.com/puzzleq/puzzleq/tasks
          deny:
            - pkg: github.com/puzzleq/puzzleq
              desc: producer and worker meet only in Redis, and know nothing of what is built on them
        store:
          files:
            - $all
            - "!**/producer/*.go"
            - "!**/worker/*.go"
            - "!**/internal/{dispatch,embedded,store}/*.go"
            - "!$test"
          deny:
            - { pkg: github.com/puzzleq/puzzleq/internal/dispatch, desc: go through producer or worker }
            - { pkg: github.com/puzzleq/puzzleq/internal/redisconn, desc: go through producer or worker }
            - { pkg: github.com/puzzleq/puzzleq/internal/store, desc: go through producer or worker }
        settings:
          files: ["$all", "!**/internal/cli/*.go", "!$test"]
          deny:
            - pkg: github.com/puzzleq/puzzleq/configs
              desc: only the CLI reads settings; other packages take options
        kinds:
          files: ["$all", "!**/solver/kinds.go", "!$test"]
          deny:
            - { pkg: github.com/puzzleq/puzzleq/solver/marble, desc: work from grid.Kind }
            - { pkg: github.com/puzzleq/puzzleq/solver/pacman, desc: work from grid.Kind }
            - { pkg: github.com/puzzleq/puzzleq/solver/rectangle, desc: work from grid.Kind }
            - { pkg: github.com/puzzleq/puzzleq/solver/rushhour, desc: work from grid.Kind }
            - { pkg: github.com/puzzleq/puzzleq/solver/sokoban, desc: work from grid.Kind }
  exclusions:
    rules:
      - linters: [errcheck]
        source: 'defer .*\.Close\(\)'

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
