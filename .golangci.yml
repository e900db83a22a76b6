version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - usestdlibvars
  settings:
    misspell:
      ignore-rules: [descripton] # a test of mistyped tags
  exclusions:
    rules:
      # Test code spells methods and statuses as they appear on the wire.
      - path: _test\.go
        linters: [usestdlibvars]
      # The examples' tool structs are described by their tags, and no one can import them.
      - path: ^examples/
        linters: [revive]
        text: "^exported:"
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
