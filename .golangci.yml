version: "2"

run:
  timeout: 10m

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/netdrift/netdrift]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - fatcontext
    - forbidigo
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - mirror
    - modernize
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - sloglint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      - {path-except: ^internal/daemon/(drift|baseline)/, linters: [forbidigo]}
      - {path: ^bench/, linters: [unparam], text: is always nil} # net/rpc asks for the error

  settings:
    forbidigo:
      forbid:
        - {pattern: '^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$|^timestamppb\.Now$', msg: the tracker is given the time}
    nolintlint:
      require-explanation: true
      require-specific: true
    sloglint:
      no-global: all
      static-msg: true
      key-naming-case: snake
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,*testing.B,testing.TB"}]
        - name: context-keys-type
        - name: dot-imports
        - name: error-return
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unexported-return
        - name: unreachable-code
        - name: var-declaration

    # The import rules of docs/architecture.md. Each rule denies this module and then allows a few of its
    # packages; a closing $ allows a package without those below it. Tests may import what they need.
    depguard:
      rules:
        leaves:
          list-mode: lax
          files: ["${base-path}/model/**", "${base-path}/proto/**", "!$test"]
          deny: &ours
            - pkg: github.com/netdrift/netdrift
              desc: see the import rules in .golangci.yml
        model-only:
          list-mode: lax
          files: ["${base-path}/compare/**", "${base-path}/internal/text/jsondoc/**", "!$test"]
          deny: *ours
          allow:
            - github.com/netdrift/netdrift/model
        intent:
          list-mode: lax
          files: ["${base-path}/intent/**", "!$test"]
          deny: *ours
          allow:
            - github.com/netdrift/netdrift/intent
            - github.com/netdrift/netdrift/internal/text/jsondoc
            - github.com/netdrift/netdrift/model
        compare-is-pure:
          list-mode: lax
          files: ["${base-path}/compare/**", "!$test"]
          deny:
            - {pkg: log, desc: compare does no I/O}
            - {pkg: net, desc: compare does no I/O}
            - {pkg: os, desc: compare does no I/O}
            - {pkg: time, desc: compare has no clock}
        tracker-is-pure:
          list-mode: lax
          files: ["${base-path}/internal/daemon/drift/**", "${base-path}/internal/daemon/baseline/**", "!$test"]
          deny:
            - {pkg: context, desc: the tracker waits for nothing}
            - {pkg: io, desc: the tracker does no I/O}
            - {pkg: log, desc: the tracker does no I/O}
            - {pkg: net, desc: the tracker does no I/O}
            - {pkg: os, desc: the tracker does no I/O}
            - {pkg: sync, desc: one goroutine owns the tracker}
            - {pkg: github.com/netdrift/netdrift/internal/config, desc: the tracker is given its policy}
        collector:
          list-mode: lax
          files: ["${base-path}/collector/**", "!$test"]
          deny: *ours
          allow:
            - github.com/netdrift/netdrift/collector$
            - github.com/netdrift/netdrift/internal/client
            - github.com/netdrift/netdrift/model
        alerts:
          list-mode: lax
          files: ["${base-path}/alerts/**", "!$test"]
          deny: *ours
          allow:
            - github.com/netdrift/netdrift/alerts
            - github.com/netdrift/netdrift/internal/text/selector
            - github.com/netdrift/netdrift/proto
        platforms:
          list-mode: lax
          files: ["${base-path}/internal/platform/**", "!$test"]
          deny: *ours
          allow:
            - github.com/netdrift/netdrift/internal/text/jsondoc
            - github.com/netdrift/netdrift/internal/platform
            - github.com/netdrift/netdrift/internal/text/suggest
            - github.com/netdrift/netdrift/model
        clients:
          list-mode: lax
          files: ["${base-path}/internal/client/**", "!$test"]
          deny: *ours
          allow:
            - github.com/netdrift/netdrift/internal/client
        examples:
          list-mode: lax
          files: ["${base-path}/examples/**", "!$test"]
          deny: *ours
          allow:
            - github.com/netdrift/netdrift/proto
