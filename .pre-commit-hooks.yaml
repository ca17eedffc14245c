- id: limn-cite
  name: limn cite
  description: Check the quotations in changed contracts against their real sources.
  entry: limn cite
  language: golang
  files: \.limn$
  require_serial: true # limn uses all cores itself
- id: limn-lint
  name: limn lint
  description: Lint changed contracts.
  entry: limn lint
  language: golang
  files: \.limn$
  require_serial: true
