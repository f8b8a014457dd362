# Example values, to give after single.yaml: the remediator, as a dry run. ../secrets is its own Secret.
remediator:
  enabled: true
  config:
    policy:
      allow:
        - {kind: stale, labels: {team: network}}
    defaults:
      username: remediator
      password_file: ../secrets/write-password
    targets:
      - name: r1
        gnmi: {address: "r1.example.net:9339"}
